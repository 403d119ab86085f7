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
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a stream.
 *
 * @param isForRun whether a function gets the rows, so that they are held to the clock
 */
public record FeedRequest(
    Columns columns, Options options, Ordering ordering, InputSlot slot, boolean isForRun)
    implements Serializable {
  public static final Option<StartAt> FROM = Option.of("--from", StartAt.BEGINNING);
  public static final Option<Duration> MAX_DELAY =
      Option.of("--max-delay", Watermarks.DEFAULT_MAX_DELAY);
  public static final Option<Duration> MAX_AHEAD = Option.of("--max-ahead", Duration.ofHours(1));
  public static final Option<Duration> IDLE = Option.of("--idle", Duration.ofMinutes(1));
  public static final Option<OnError> ON_ERROR = Option.of("--on-error");

  public FeedRequest {
    for (Option<Duration> wait : List.of(MAX_DELAY, MAX_AHEAD, IDLE)) {
      options.requireAtLeast(wait, Duration.ZERO);
    }
  }

  /** For reading a stream, as against a run. */
  public FeedRequest(Columns columns, StartAt from, @Nullable OnError onError) {
    this(
        columns,
        Options.NONE.with(FROM, from).with(ON_ERROR, onError),
        Ordering.NONE,
        InputSlot.ALONE,
        false);
  }

  /** Every column of every row, as {@code read} and {@code readTimetable} give them. */
  public static FeedRequest everything(StartAt from, @Nullable OnError onError) {
    return new FeedRequest(Columns.all(), from, onError);
  }

  public StartAt from() {
    return options.get(FROM);
  }

  public Duration maxDelay() {
    return options.get(MAX_DELAY);
  }

  /** Null for the stream's own default. */
  public @Nullable OnError onError() {
    return options.find(ON_ERROR);
  }

  public FeedRequest withFrom(StartAt start) {
    return new FeedRequest(columns, options.with(FROM, start), ordering, slot, isForRun);
  }

  public FeedRequest lookingAhead(boolean looks) {
    return new FeedRequest(
        columns,
        options,
        new Ordering(ordering.groupBy(), ordering.matters(), looks, ordering.timesSilence()),
        slot,
        isForRun);
  }

  /** The latest time that a row may have, in nanoseconds. */
  public long latestNanos(Instant now) {
    Duration maxAhead = options.get(MAX_AHEAD);
    return !isForRun
            || Duration.between(now, TimeColumn.toInstant(TimeColumn.MAX_NANOS)).compareTo(maxAhead)
                < 0
        ? Long.MAX_VALUE
        : TimeColumn.toNanos(now.plus(maxAhead));
  }

  /** A batch as its feed gives it: from the start time on, and marked with its input. */
  public Batch deliver(Batch batch) {
    if (!(from() instanceof StartAt.Time start)) {
      return slot.mark(batch);
    }
    long earliest = TimeColumn.toNanos(start.earliest());
    TimeColumn times = batch.rows().times();
    return slot.mark(
        batch.take(
            IntStream.range(0, batch.size()).filter(row -> times.bits(row) >= earliest).toArray()));
  }
}
