package dev.tidetable.internal.kafka;

import dev.tidetable.internal.format.Batch;
import dev.tidetable.internal.format.Batches;
import dev.tidetable.internal.window.FeedRequest;
import dev.tidetable.internal.window.InputProgress;
import dev.tidetable.internal.window.Pause;
import dev.tidetable.internal.window.Rejected;
import dev.tidetable.internal.window.WindowSpec;
import dev.tidetable.options.Order;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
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

  private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(20);
  private static final Duration QUIET = Duration.ofSeconds(5);
  private static final Duration STALL = Duration.ofMillis(200);
  private static final int LEAD_ROWS = 60_000;
  private static final int FETCH_RECORDS = 10_000;
  private static final long FETCH_WEIGHT = 4 << 20;
  private static final int SPARING_ROWS = 500;
  private static final int BACKLOG_RECORDS = 5_000;

  /** A guess at a waiting row's share of the heap, with its copies in a checkpoint. */
  private static final int BYTES_PER_CELL = 128;

  /**
   * What one fetch gave.
   *
   * @param positions the offsets to go on from, of the partitions that moved. They are the
   *     consumer's own, which pass commit markers and aborted records too.
   * @param behind whether the broker has many more records ready, and they keep coming
   */
  public record Fetched(
      List<Batch> batches,
      List<Rejected> rejected,
      int tombstones,
      Map<Integer, Long> positions,
      long watermark,
      InputProgress.Report report,
      boolean behind) {}

  /** What the polls of one fetch have given so far. */
  private static final class Haul {
    final List<Batch> batches = new ArrayList<>();
    final List<Rejected> rejected = new ArrayList<>();
    final Map<Integer, Long> positions = new HashMap<>();
    int tombstones;
    int records;
    long weight;
  }

  private record Question(InputProgress.Probe probe, KafkaFuture<Map<Integer, Long>> ends) {}

  private final Topic topic;
  private final RecordFormat format;
  private final FeedRequest request;
  private final Map<Integer, Long> backlogEnds;
  private final Cluster cluster;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final RecordDecoder decoder;
  private final Rejections rejections;
  private final InputProgress progress;
  private final int fetchRecords;
  private final long fetchWeight;
  private final Set<Integer> assigned = new TreeSet<>();
  private Set<Integer> paused = Set.of();
  private @Nullable Question question;
  private long askedAt = System.nanoTime() - BETWEEN_QUESTIONS.toNanos();
  private boolean behind;
  private @Nullable RuntimeException putOff;
  private long recordsCameAt = System.nanoTime();
  private volatile @Nullable Thread resting;
  private volatile boolean idling;

  /**
   * A fetcher with no partitions yet.
   *
   * @param backlogEnds the partitions' ends at a moment before any of the run's readers started
   * @param readers how many fetchers may share this heap
   * @param sparing whether to read little more than is needed, at the cost of speed
   */
  public TopicFetcher(
      Topic topic,
      RecordFormat format,
      FeedRequest request,
      Map<Integer, Long> backlogEnds,
      int readers,
      boolean sparing) {
    this.topic = topic;
    this.format = format;
    this.request = request;
    this.backlogEnds = backlogEnds;
    this.fetchRecords = sparing ? 1 : FETCH_RECORDS;
    this.fetchWeight = Math.min(FETCH_WEIGHT, Runtime.getRuntime().maxMemory() / 128 / readers);
    this.decoder = new RecordDecoder(format, request.columns());
    this.rejections = new Rejections(request.onError());
    long cells =
        4L
            + (request.columns().readsOthers()
                ? format.read().schema().size()
                : request.columns().names().size());
    long heldRows =
        format.read().order() == Order.ARRIVAL
            ? Long.MAX_VALUE
            : Runtime.getRuntime().maxMemory() / BYTES_PER_CELL / cells / readers;
    this.progress =
        new InputProgress(
            request.maxDelay(),
            request.maxAhead() != null,
            sparing ? SPARING_ROWS : LEAD_ROWS,
            heldRows,
            InstantSource.system());
    this.consumer =
        Clients.consumer(
            topic, sparing ? Map.of("max.poll.records", String.valueOf(SPARING_ROWS)) : Map.of());
    this.cluster = Cluster.of(topic);
  }

  public void assign(int partition, long position) {
    assigned.add(partition);
    consumer.assign(assigned.stream().map(topic::partition).toList());
    consumer.seek(topic.partition(partition), position);
    progress.assign(partition, position, backlogEnds.getOrDefault(partition, 0L));
  }

  /** Ends the assigned partitions at these offsets, or with null lets them go on. */
  public void stopAt(@Nullable Map<Integer, Long> ends) {
    assigned.forEach(
        partition ->
            progress.stopAt(partition, ends == null ? null : ends.getOrDefault(partition, 0L)));
  }

  /** Takes in the latest time of the rows that were read before a restart. */
  public void recall(long newestBefore) {
    progress.recall(newestBefore);
  }

  /** Takes in how far the run's other readers have got. */
  public void hear(InputProgress.Report others) {
    progress.hear(others);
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
    Haul haul = new Haul();
    try {
      boolean more = true;
      while (more) {
        ConsumerRecords<byte[], byte[]> polled = poll();
        polled
            .nextOffsets()
            .forEach((partition, next) -> take(partition, polled, next.offset(), haul));
        recordsCameAt = polled.isEmpty() ? recordsCameAt : System.nanoTime();
        more =
            behind && !polled.isEmpty() && haul.records < fetchRecords && haul.weight < fetchWeight;
      }
    } catch (RuntimeException e) {
      if (haul.positions.isEmpty()) {
        throw e;
      }
      // The consumer has passed the rows in hand, so they are given first.
      putOff = e;
    }
    behind &= System.nanoTime() - recordsCameAt < STALL.toNanos();
    askForEnds();
    return new Fetched(
        haul.batches,
        haul.rejected,
        haul.tombstones,
        haul.positions,
        progress.watermark(),
        progress.report(),
        behind);
  }

  @Override
  public void close() {
    cluster.close();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void take(
      TopicPartition from, ConsumerRecords<byte[], byte[]> polled, long next, Haul haul) {
    List<ConsumerRecord<byte[], byte[]>> records =
        RecordTime.from(request.from(), format, polled.records(from));
    long stop = progress.stopOffset(from.partition());
    if (next > stop) {
      records = records.stream().filter(record -> record.offset() < stop).toList();
      consumer.seek(from, stop);
    }
    RecordDecoder.Decoded decoded = decoder.decode(records, request.latestNanos(Instant.now()));
    for (Rejected event : rejections.admit(records.size(), decoded.rejected())) {
      haul.rejected.add(event);
      haul.weight += event.value() == null ? 0 : event.value().length;
    }
    haul.records += polled.records(from).size();
    haul.tombstones += decoded.tombstones();
    Batch batch = request.fromStart(decoded.batch());
    if (batch.size() > 0) {
      haul.batches.add(batch);
      haul.weight += Batches.weight(batch.rows());
    }
    long position = Math.min(next, stop);
    progress.fetched(from.partition(), decoded.batch().rows().times(), position);
    haul.positions.put(from.partition(), position);
    behind = consumer.currentLag(from).orElse(0) > BACKLOG_RECORDS;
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
        && request.maxDelay().compareTo(WindowSpec.DEFAULT_MAX_DELAY) >= 0
        && format.read().order() == Order.TIME;
  }

  /** One question at a time and never waited for, so a broker that is away only holds rows up. */
  private void askForEnds() {
    if (question != null && question.ends().isDone()) {
      if (!question.ends().isCompletedExceptionally()) {
        progress.ends(question.probe(), cluster.await(question.ends()));
      }
      question = null;
    }
    boolean mayAsk = question == null && System.nanoTime() - askedAt > BETWEEN_QUESTIONS.toNanos();
    InputProgress.Probe probe = mayAsk ? progress.probe() : null;
    if (probe != null) {
      askedAt = System.nanoTime();
      // Uncommitted records count: an open transaction means that more may come.
      question =
          new Question(
              probe,
              cluster.offsets(
                  topic.name(), assigned, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED));
    }
  }
}
