package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.io.HeapShare;
import dev.tidetable.internal.io.Pause;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Batches;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.options.Order;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/**
 * Reads some of a topic's partitions as column batches, with their progress in time. The Flink
 * source and the plain reader are both built on it. One thread uses it, except for {@link #wake}.
 */
public final class TopicFetcher implements AutoCloseable {
  private static final Duration SHORT_POLL = Duration.ofMillis(5);
  private static final Duration IDLE_POLL = Duration.ofMillis(200);

  private static final Duration QUIET = Duration.ofSeconds(5);
  private static final Duration STALL = Duration.ofMillis(200);
  private static final int LEAD_ROWS = 60_000;
  private static final int FETCH_RECORDS = 10_000;
  private static final long FETCH_WEIGHT = 4 << 20;
  private static final int SPARING_ROWS = 500;
  private static final int BACKLOG_RECORDS = 5_000;

  /** A guess at a waiting row's share of the heap, with its copies in a checkpoint. */
  private static final int BYTES_PER_CELL = 32;

  /**
   * What one fetch gave.
   *
   * @param positions of the partitions that moved
   * @param behind whether the broker has many more records ready, and they keep coming
   */
  public record Fetched(
      List<Batch> batches,
      List<Rejected> rejected,
      int tombstones,
      List<String> notices,
      Map<Integer, ReadPosition> positions,
      List<Control> controls,
      long watermark,
      InputProgress.Report report,
      Newest newest,
      boolean behind) {}

  /** What the polls of one fetch have given so far. */
  private static final class Polls {
    final List<Batch> batches = new ArrayList<>();
    final List<Rejected> rejected = new ArrayList<>();
    final Map<Integer, ReadPosition> positions = new HashMap<>();
    final List<Control> controls = new ArrayList<>();
    final List<String> notices = new ArrayList<>();
    int tombstones;
    int records;
    long weight;
  }

  private final TopicInput input;
  private final Topic topic;
  private final RecordFormat format;
  private final FeedRequest request;
  private final Backlog backlog;
  private final EndProbe endProbe;
  private final BacklogLook look;
  private final PollBudget budget;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final RecordDecoder decoder;
  private final Rejections rejections;
  private final InputProgress progress;
  private final int fetchRecords;
  private final long fetchWeight;
  private final Map<Integer, ReadPosition> assigned = new TreeMap<>();
  private final List<Control> untold = new ArrayList<>();
  private Set<Integer> paused = Set.of();
  private long toldNewest = Watermarks.NONE;
  private boolean checksTime;
  private boolean behind;
  private @Nullable RuntimeException putOff;
  private long recordsCameAt = System.nanoTime();
  private volatile @Nullable Thread resting;
  private volatile boolean idling;

  /**
   * A fetcher with no partitions yet.
   *
   * @param backlog as of a moment before any of the run's readers started
   * @param reader which of the readers {@code ofThisInput} this is; they and those of the run's
   *     other inputs may share a heap
   * @param sparing whether to read little more than is needed, at the cost of speed
   */
  public TopicFetcher(
      TopicInput input,
      RunTypes types,
      Backlog backlog,
      int reader,
      int ofThisInput,
      boolean sparing) {
    this.input = input;
    this.topic = input.topic();
    this.format = input.format();
    this.request = input.request();
    int readers = ofThisInput * request.slot().inputs();
    this.backlog = backlog;
    this.look = new BacklogLook(format, request, backlog.ends().size());
    this.checksTime = request.isForRun() && format.read().schema().size() == 0;
    this.fetchRecords = sparing ? 1 : FETCH_RECORDS;
    this.fetchWeight = Math.min(FETCH_WEIGHT, HeapShare.FETCH.bytes() / readers);
    this.decoder = new RecordDecoder(format, request.columns(), types);
    this.rejections = new Rejections(request.onError());
    long cells =
        4L
            + (request.columns().readsOthers()
                ? format.read().schema().size()
                : request.columns().declared().size());
    long heldRows =
        format.read().order() == Order.ARRIVAL
            ? Long.MAX_VALUE
            : HeapShare.WAITING_ROWS.bytes() / BYTES_PER_CELL / cells / readers;
    this.progress =
        new InputProgress(
            request.maxDelay(),
            request.isForRun(),
            sparing ? SPARING_ROWS : LEAD_ROWS,
            heldRows,
            InstantSource.system());
    if (request.slot().isMerged()) {
      progress.quietAfter(request.options().get(FeedRequest.IDLE), request.slot().leadsTies());
    }
    this.budget = new PollBudget(HeapShare.POLL.bytes() / readers);
    this.consumer =
        budget.consumer(
            topic, sparing ? Map.of("max.poll.records", String.valueOf(SPARING_ROWS)) : Map.of());
    this.endProbe =
        new EndProbe(
            topic,
            progress,
            request.ordering().timesSilence(),
            request.slot().rank() * ofThisInput + reader,
            readers);
  }

  /** Adds a partition. If the request says so, its backlog is looked over before it is read. */
  public void assign(int partition, ReadPosition position) {
    input.requireFits(partition + 1);
    assigned.put(partition, position);
    consumer.assign(assigned.keySet().stream().map(topic::partition).toList());
    long lookFrom =
        request.ordering().looksAhead()
            ? look.begin(partition, position, backlog.end(partition))
            : position.offset();
    consumer.seek(
        topic.partition(partition), look.isUnderWay(partition) ? lookFrom : position.offset());
    progress.assign(partition, position.offset(), backlog.committedEnd(partition));
  }

  /** Ends the assigned partitions where these records do, or with null lets them go on. */
  public void stopAt(@Nullable Backlog last) {
    for (int partition : assigned.keySet()) {
      progress.stopAt(partition, last == null ? null : last.end(partition));
    }
  }

  /** Says that a later run goes on from the backlog's end, with the rows that are yet to come. */
  public void leaveUnsettledRows() {
    progress.stopsAsOf(backlog.askedAt(), backlog.holdsMerge());
    backlog.hiddenAfter().forEach(progress::hide);
  }

  /** Takes in the latest time of the rows that were read before a restart. */
  public void recall(Newest newestBefore) {
    checksTime &= newestBefore.equals(Newest.NONE);
    progress.recall(newestBefore);
    untold.add(new Control.ReadBefore(newestBefore.asOf(TimeColumn.toNanos(Instant.now()))));
  }

  /** Takes in how far the run's other readers have got. */
  public void hear(InputProgress.Report others) {
    progress.hear(others);
  }

  /** Takes in how far the run's other inputs have got. */
  public void hearOtherInputs(InputProgress.Report others) {
    progress.hearOtherInputs(others);
  }

  /** From any thread: cuts short a fetch that has nothing to wait for. */
  public void wake() {
    LockSupport.unpark(resting);
    if (idling) {
      consumer.wakeup();
    }
  }

  /**
   * The next records. It waits for them only briefly. A backlog is taken in several small polls,
   * each parsed while it is still in the processor's cache.
   */
  public Fetched fetch() {
    RuntimeException failed = putOff;
    putOff = null;
    if (failed != null) {
      throw failed;
    }
    Polls polls = new Polls();
    polls.controls.addAll(untold);
    untold.clear();
    try {
      boolean more = true;
      while (more) {
        ConsumerRecords<byte[], byte[]> polled = poll();
        polled
            .nextOffsets()
            .forEach((partition, next) -> take(partition, polled, next.offset(), polls));
        recordsCameAt = polled.isEmpty() ? recordsCameAt : System.nanoTime();
        more =
            behind
                && !polled.isEmpty()
                && polls.records < fetchRecords
                && polls.weight < fetchWeight;
      }
    } catch (RuntimeException e) {
      if (polls.positions.isEmpty()) {
        throw e;
      }
      // The consumer has passed the rows in hand, so they are given first.
      putOff = e;
    }
    behind &= System.nanoTime() - recordsCameAt < STALL.toNanos();
    endProbe.step(assigned.keySet(), polls.controls);
    PresentEnd end = progress.takePresentEnd();
    if (end != null) {
      polls.controls.add(end);
    }
    boolean hasEnded = progress.report().watermark() == Watermarks.END;
    if (hasEnded && request.ordering().timesSilence() && progress.newest().last() > toldNewest) {
      toldNewest = progress.newest().last();
      polls.controls.add(new Control.ReadUpTo(toldNewest));
    }
    return new Fetched(
        polls.batches,
        polls.rejected,
        polls.tombstones,
        polls.notices,
        polls.positions,
        polls.controls,
        progress.watermark(),
        progress.report(),
        progress.newest(),
        behind);
  }

  @Override
  public void close() {
    endProbe.close();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void take(
      TopicPartition from, ConsumerRecords<byte[], byte[]> polled, long next, Polls polls) {
    int partition = from.partition();
    List<ConsumerRecord<byte[], byte[]>> records =
        RecordTime.from(request.from(), format, polled.records(from));
    polls.records += polled.records(from).size();
    behind = consumer.currentLag(from).orElse(0) > BACKLOG_RECORDS;
    if (look.isUnderWay(partition)) {
      lookAt(partition, records, next, polls);
      return;
    }
    if (checksTime && !records.isEmpty()) {
      // The topic had no events when the run started.
      Optional<String> question = BodyTime.question(topic.name(), format, records);
      if (question.isPresent()) {
        throw new TidetableException(question.get() + "; between topics, also give --fresh once");
      }
      checksTime = false;
    }
    // The rows that were there at the start are counted apart from those that came later.
    long committed = backlog.committedEnd(partition);
    if (position(partition).offset() < committed && committed < next) {
      read(partition, records, committed, polls);
    }
    if (position(partition).offset() >= committed || committed >= next) {
      read(partition, records, next, polls);
    }
    if (position(partition).offset() < next) {
      consumer.seek(from, position(partition).offset());
    }
  }

  private void lookAt(
      int partition, List<ConsumerRecord<byte[], byte[]>> records, long next, Polls polls) {
    long offset = position(partition).offset();
    look.see(partition, records, next, polls.controls)
        .ifPresent(looked -> move(partition, new ReadPosition(offset, looked), polls));
    if (!look.isUnderWay(partition)) {
      consumer.seek(topic.partition(partition), offset);
    }
  }

  /**
   * Makes rows of the records from the partition's position up to {@code limit}, or of as many as
   * fit.
   */
  private void read(
      int partition, List<ConsumerRecord<byte[], byte[]>> polled, long limit, Polls polls) {
    ReadPosition before = position(partition);
    long to = Math.max(before.offset(), Math.min(limit, progress.stopOffset(partition)));
    List<ConsumerRecord<byte[], byte[]>> records =
        polled.subList(countBefore(polled, before.offset()), countBefore(polled, to));
    RecordDecoder.Decoded decoded =
        decoder.decodeFirst(records, request.latestNanos(Instant.now()));
    to = decoded.taken() < records.size() ? records.get(decoded.taken()).offset() : to;
    for (Rejected event : rejections.admit(decoded.rejected())) {
      polls.rejected.add(event);
      polls.weight += event.value() == null ? 0 : event.value().length;
    }
    polls.tombstones += decoded.tombstones();
    polls.notices.addAll(decoded.notices());
    Batch batch = request.deliver(decoded.batch());
    if (batch.size() > 0) {
      polls.batches.add(batch);
      polls.weight += Batches.weight(batch.rows());
    }
    progress.fetched(partition, decoded.batch().rows().times(), to);
    move(partition, new ReadPosition(to, before.looked()), polls);
    long looked = before.looked().offset();
    if (before.offset() < looked && looked <= to) {
      polls.controls.add(
          new Control.Passed(
              request.slot().place(Place.of(partition, 0)),
              request.slot().place(Place.of(partition, looked))));
    }
  }

  private static int countBefore(List<ConsumerRecord<byte[], byte[]>> records, long offset) {
    if (records.isEmpty() || records.get(0).offset() >= offset) {
      return 0;
    }
    int count = records.size();
    while (records.get(count - 1).offset() >= offset) {
      count--;
    }
    return count;
  }

  private ReadPosition position(int partition) {
    return Objects.requireNonNull(assigned.get(partition));
  }

  private void move(int partition, ReadPosition position, Polls polls) {
    assigned.put(partition, position);
    polls.positions.put(partition, position);
  }

  private ConsumerRecords<byte[], byte[]> poll() {
    if (assigned.isEmpty()) {
      Pause.of(SHORT_POLL.multipliedBy(5));
      return ConsumerRecords.empty();
    }
    Set<Integer> wanted = progress.paused();
    if (!wanted.equals(paused)) {
      consumer.resume(
          paused.stream()
              .filter(partition -> !wanted.contains(partition))
              .map(topic::partition)
              .toList());
      consumer.pause(wanted.stream().map(topic::partition).toList());
      paused = wanted;
    }
    idling = !progress.isWaiting() && paused.isEmpty();
    boolean rests = idling && mayRest();
    if (rests) {
      resting = Thread.currentThread();
      LockSupport.parkNanos(IDLE_POLL.toNanos());
      resting = null;
    }
    budget.renew();
    try {
      return consumer.poll(idling && !rests ? IDLE_POLL : SHORT_POLL);
    } catch (WakeupException woken) {
      return ConsumerRecords.empty();
    } catch (KafkaException e) {
      throw KafkaErrors.explain(topic, e);
    } finally {
      idling = false;
    }
  }

  /** A topic that has long been quiet is asked less often, where rows wait much longer anyway. */
  private boolean mayRest() {
    return System.nanoTime() - recordsCameAt > QUIET.toNanos()
        && request.maxDelay().compareTo(Watermarks.DEFAULT_MAX_DELAY) >= 0
        && format.read().order() == Order.TIME;
  }
}
