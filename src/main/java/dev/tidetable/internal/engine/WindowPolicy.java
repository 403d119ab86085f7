package dev.tidetable.internal.engine;

import dev.tidetable.function.Windows;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A kind of window: where the next one of a group ends, and when it runs. All that it remembers of
 * a group is in {@link StageState#cursor} and {@link StageState#nextStart}, which nothing else
 * interprets. The rows that it is shown are sorted, unless a method says otherwise.
 */
interface WindowPolicy {
  /** In place of a number of rows: the window has some that are not released. */
  int NOT_YET = -1;

  /** {@code staysWhole} is as for {@link RowPolicy}. */
  static WindowPolicy of(Windows windows, boolean staysWhole, WindowSpec spec) {
    Duration gap = windows.session();
    if (gap != null) {
      return new SessionPolicy(gap.toNanos(), spec.groupBy());
    }
    Integer rows = windows.rows();
    Windows.Step step = windows.step();
    return rows == null
        ? new TimePolicy(
            new TimeWindows(windows, spec.zone()),
            windows.empty() == Windows.Empty.KEEP,
            spec.groupBy())
        : new RowPolicy(rows, step == null ? 0 : step.rows(), staysWhole, spec.groupBy());
  }

  /**
   * The time up to which rows must be released for the next window to run with no timer, or {@link
   * Group#NEVER}. It is also asked of a group with no rows.
   */
  long completeAt(StageState state, Reach reach);

  /**
   * The last time that belongs to the next window; {@link Group#NEVER} if there is none, or if it
   * goes by rows. For rows that are not sorted it may be too early.
   */
  long endsAt(StageState state);

  /**
   * How many waiting rows the next call gets, of the first {@code released}; or {@link #NOT_YET}.
   *
   * @param mergeUpTo how many rows of several windows the function may be given as one
   */
  int nextSize(StageState state, int released, int mergeUpTo);

  /** How many waiting rows belong to the next window. */
  int waitingInNext(StageState state);

  /** The next window, which has so many waiting rows, with {@code rows} for its own. */
  Window windowOf(StageState state, int count, Timetable rows);

  /**
   * Moves past a call on so many waiting rows, and drops what no later window has.
   *
   * @return how many windows that call stood for
   */
  long moveOn(StageState state, int count);

  /** Passes over the next windows if they are not to run, and then says why. */
  default @Nullable String skip(StageState state, Reach reach) {
    return null;
  }

  /** The end of the pane that the first waiting row belongs to. */
  long paneEnd(StageState state);

  /** How many waiting rows belong to that pane, which ends there. */
  int paneSize(StageState state, long end);

  /** Fits panes that were cut for other windows to these, unless one of them would be divided. */
  boolean refit(Panes panes);

  /** The earliest time that is not late, if the aggregate adds rows in any order. */
  default long floor(StageState state) {
    return state.cursor;
  }

  /** The reason why a row before this floor is late. */
  String whyLate(Instant floor);

  /** The earliest time of a result of the rows that are there, sorted or not. */
  default long holdsFrom(StageState state) {
    return state.earliest();
  }

  /** The earliest time of a result that a row of this time can give. */
  default long startOf(long time) {
    return time;
  }

  /** The latest time of a row that can give a result no later than this. */
  default long lastRowFor(long time) {
    return time;
  }

  /**
   * Whether a row joins the next window whatever its time. Such a window can be cut short with no
   * row lost, so its --max-wait counts from its first row, and not from the group's last.
   */
  boolean takesAnyTime();
}
