package dev.tidetable.function;

import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.Optional;

/**
 * A function that goes by time as well as by rows. It can ask to be woken, hold rows back, give
 * last results, and give its results times of their own. A run's windows are cut after it.
 *
 * <p>Its results have to be in time order from call to call, and no earlier than the call's first
 * row or wake-up, unless {@link #holdsFrom} has said so.
 *
 * @param <S> the state, which alone decides when it is woken
 */
public interface TimedFunction<S> extends StreamFunction<S> {
  /**
   * The stream time at which to call {@link #wake}, if any. That call comes after the group's rows
   * up to that time and before any later one, on a file as on a topic.
   */
  default Optional<Instant> wakeAt(S state) {
    return Optional.empty();
  }

  /**
   * The results at a wake-up. The window has no rows; its start and end are the time that was asked
   * for, which {@link Window#summary} gives its rows. The next state asks for a later time, or
   * none.
   */
  default Result<S> wake(Window window, S state) {
    return Result.of(Timetable.empty(), state);
  }

  /**
   * The earliest time of a result that it may still give for rows that it has had, if any. Later
   * steps' timers stop short of that time.
   */
  default Optional<Instant> holdsFrom(S state) {
    return Optional.empty();
  }

  /**
   * The results when the input has ended for good, or the group is forgotten. The window has no
   * rows, and its time is the stream time.
   */
  default Result<S> lastResults(Window window, S state) {
    return Result.of(Timetable.empty(), state);
  }

  /**
   * How many of these rows, which are one or more, the next call gets. By default those of the
   * first time, since any row may ask for a wake-up before the next. A function that looks at the
   * gaps between its rows itself is faster if it takes them all, and one that makes many rows of
   * few can keep its results small. No call gets a row past a wake-up that was asked for already.
   */
  default int rowsPerCall(Timetable rows, S state) {
    TimeColumn times = rows.times();
    int count = 1;
    while (count < times.size() && times.nanos(count) == times.nanos(0)) {
      count++;
    }
    return count;
  }

  /** True by default, so that rows reach it as they come. */
  @Override
  default boolean rowWise() {
    return true;
  }
}
