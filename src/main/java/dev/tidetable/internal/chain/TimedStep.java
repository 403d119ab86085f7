package dev.tidetable.internal.chain;

import dev.tidetable.function.TimedFunction;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.Optional;

/** Calls a {@link TimedFunction} of a chain. Times are nanoseconds. */
public final class TimedStep {
  /** In place of a time. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final Instant EARLIEST = TimeColumn.toInstant(TimeColumn.MIN_NANOS);
  private static final Instant LATEST = TimeColumn.toInstant(TimeColumn.MAX_NANOS);

  private final Chain chain;
  private final int step;
  private final TimedFunction<Object> function;

  @SuppressWarnings("unchecked") // Each state comes from the same step.
  public TimedStep(Chain chain, int step) {
    this.chain = chain;
    this.step = step;
    this.function = (TimedFunction<Object>) chain.steps().get(step);
  }

  public boolean isRowWise() {
    return function.rowWise();
  }

  public long wakeAt(Object[] states) {
    try {
      return nanos(function.wakeAt(states[step]));
    } catch (RuntimeException e) {
      throw FunctionFailure.of(function, "in wakeAt()", e);
    }
  }

  /** The earliest time of a result that it may give with no further row. */
  public long holdsFrom(Object[] states) {
    long wakeAt = wakeAt(states);
    try {
      return Math.min(wakeAt, nanos(function.holdsFrom(states[step])));
    } catch (RuntimeException e) {
      throw FunctionFailure.of(function, "in holdsFrom()", e);
    }
  }

  public int rowsPerCall(Window window, Timetable rows, Object[] states) {
    int count = chain.call(step, window, () -> function.rowsPerCall(rows, states[step]));
    return Math.clamp(count, 1, rows.rowCount());
  }

  /** The window's time is that of the wake-up. */
  public Timetable wake(Window window, Object[] states) {
    return chain.call(
        step,
        window,
        () -> {
          Timetable results = Chain.keep(step, function.wake(window, states[step]), window, states);
          if (nanos(function.wakeAt(states[step])) <= TimeColumn.toNanos(window.end())) {
            throw new TidetableException(
                "after this wake-up its wakeAt() asks for one that is no later, which would never"
                    + " end; let wake() return a state with a later time, or with none");
          }
          return results;
        });
  }

  public Timetable lastResults(Window window, Object[] states) {
    return chain.call(
        step,
        window,
        () -> Chain.keep(step, function.lastResults(window, states[step]), window, states));
  }

  private static long nanos(Optional<Instant> time) {
    if (time.isEmpty() || time.get().isAfter(LATEST)) {
      return NEVER;
    }
    return time.get().isBefore(EARLIEST) ? TimeColumn.MIN_NANOS : TimeColumn.toNanos(time.get());
  }
}
