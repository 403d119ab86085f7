package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.io.HeapShare;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.LookAhead;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Runs a {@link LookAhead} over the backlog of each of a fetcher's partitions, before that is read.
 * While rows are in order and timed by their records, no value is parsed.
 */
final class BacklogLook {
  /** Findings are handed on in ever longer stretches, so that a crash loses only part of a pass. */
  private static final Duration FIRST_STRETCH = Duration.ofSeconds(4);

  private static final long HEAP_BYTES_PER_STEP = 32;

  private final RecordFormat format;
  private final FeedRequest request;
  private final RecordDecoder decoder;
  private final int mostSteps;
  private final Map<Integer, Pass> passes = new HashMap<>();

  /** {@code partitions} is how many may be looked over in this heap at once. */
  BacklogLook(RecordFormat format, FeedRequest request, int partitions) {
    this.format = format;
    this.request = request;
    Columns grouping = Columns.only();
    for (String name : request.ordering().groupBy()) {
      grouping = grouping.any(name);
    }
    this.decoder = new RecordDecoder(format, request.slot().toRead(grouping));
    this.mostSteps =
        (int) Math.min(1 << 20, HeapShare.LOOK_AHEAD.bytes() / HEAP_BYTES_PER_STEP)
            / Math.max(1, partitions);
  }

  /** The offset at which to begin. If that is {@code end}, there is nothing to look at. */
  long begin(int partition, ReadPosition position, long end) {
    LookAhead look =
        new LookAhead(
            position.looked(),
            position.offset(),
            request.slot().place(Place.of(partition, 0)),
            request.ordering().groupBy(),
            request.maxDelay(),
            mostSteps);
    if (look.offset() < end) {
      passes.put(partition, new Pass(look, end));
    }
    return Math.min(look.offset(), end);
  }

  boolean isUnderWay(int partition) {
    return passes.containsKey(partition);
  }

  /**
   * Looks at a partition's records, which reach to the offset {@code next}.
   *
   * @param findings takes what the engine has to know
   * @return how far the findings given so far reach, if that has changed
   */
  Optional<LookAhead.Mark> see(
      int partition,
      List<ConsumerRecord<byte[], byte[]>> records,
      long next,
      List<Control> findings) {
    Pass pass = Objects.requireNonNull(passes.get(partition));
    LookAhead look = pass.look;
    int skimmed = 0;
    while (skimmed < records.size() && skims(look, records.get(skimmed))) {
      skimmed++;
    }
    List<ConsumerRecord<byte[], byte[]>> rest = records.subList(skimmed, records.size());
    while (!rest.isEmpty()) {
      RecordDecoder.Decoded decoded = decoder.decodeFirst(rest, Long.MAX_VALUE);
      look.see(request.deliver(decoded.batch()), rest.get(decoded.taken() - 1).offset() + 1);
      rest = rest.subList(decoded.taken(), rest.size());
    }
    look.see(Batch.EMPTY, next);
    if (next >= pass.end) {
      passes.remove(partition);
    } else if (!pass.endsStretch()) {
      return Optional.empty();
    }
    findings.addAll(look.take());
    return Optional.of(look.mark());
  }

  private boolean skims(LookAhead look, ConsumerRecord<byte[], byte[]> record) {
    try {
      return format.read().time() == null && look.skim(RecordTime.of(record));
    } catch (TidetableException hasNoTime) {
      return true;
    }
  }

  private static final class Pass {
    final LookAhead look;
    final long end;
    private final long began = System.nanoTime();
    private long handOnAfter = FIRST_STRETCH.toNanos();

    Pass(LookAhead look, long end) {
      this.look = look;
      this.end = end;
    }

    boolean endsStretch() {
      boolean due = System.nanoTime() - began > handOnAfter;
      handOnAfter *= due ? 2 : 1;
      return due || !look.hasFound();
    }
  }
}
