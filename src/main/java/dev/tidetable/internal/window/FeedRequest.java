package dev.tidetable.internal.window;

import dev.tidetable.internal.format.Batch;
import dev.tidetable.options.OnError;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TimeColumn;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a stream.
 *
 * @param maxAhead how far ahead of the clock a row on Kafka may be; null for any distance
 * @param onError null for the stream's own default
 */
public record FeedRequest(
    Columns columns,
    StartAt from,
    Duration maxDelay,
    @Nullable Duration maxAhead,
    @Nullable OnError onError)
    implements Serializable {
  /** Every column of every row, as {@code read} and {@code readTimetable} give them. */
  public static FeedRequest everything(StartAt from, @Nullable OnError onError) {
    return new FeedRequest(Columns.all(), from, WindowSpec.DEFAULT_MAX_DELAY, null, onError);
  }

  public FeedRequest withFrom(StartAt start) {
    return new FeedRequest(columns, start, maxDelay, maxAhead, onError);
  }

  /** The latest time that a row may have, in nanoseconds. */
  public long latestNanos(Instant now) {
    return maxAhead == null
            || Duration.between(now, TimeColumn.toInstant(TimeColumn.MAX_NANOS)).compareTo(maxAhead)
                < 0
        ? Long.MAX_VALUE
        : TimeColumn.toNanos(now.plus(maxAhead));
  }

  /** The batch without the rows that lie before a start time. */
  public Batch fromStart(Batch batch) {
    if (!(from instanceof StartAt.Time start)) {
      return batch;
    }
    long earliest = TimeColumn.toNanos(start.earliest());
    TimeColumn times = batch.rows().times();
    return batch.take(
        IntStream.range(0, batch.size()).filter(row -> times.bits(row) >= earliest).toArray());
  }
}
