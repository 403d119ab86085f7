package dev.tidetable.internal.spi;

import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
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
 * @param maxAhead how far ahead of the clock a row on Kafka may be; null if this is not for a run
 * @param onError null for the stream's own default
 */
public record FeedRequest(
    Columns columns,
    StartAt from,
    Duration maxDelay,
    @Nullable Duration maxAhead,
    @Nullable OnError onError,
    Ordering ordering)
    implements Serializable {
  /** For reading a stream, as against a run. */
  public FeedRequest(Columns columns, StartAt from, Duration maxDelay, @Nullable OnError onError) {
    this(columns, from, maxDelay, null, onError, Ordering.NONE);
  }

  /** Every column of every row, as {@code read} and {@code readTimetable} give them. */
  public static FeedRequest everything(StartAt from, @Nullable OnError onError) {
    return new FeedRequest(Columns.all(), from, Watermarks.DEFAULT_MAX_DELAY, onError);
  }

  public FeedRequest withFrom(StartAt start) {
    return new FeedRequest(columns, start, maxDelay, maxAhead, onError, ordering);
  }

  public FeedRequest lookingAhead(boolean looks) {
    return new FeedRequest(
        columns,
        from,
        maxDelay,
        maxAhead,
        onError,
        new Ordering(ordering.groupBy(), ordering.matters(), looks, ordering.timesSilence()));
  }

  public boolean isForRun() {
    return maxAhead != null;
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
