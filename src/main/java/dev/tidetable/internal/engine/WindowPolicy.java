package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;

/**
 * A kind of window: where the next one of a group ends, and when it runs. All that it remembers of
 * a group is in {@link Group#cursor}, which nothing else interprets. The rows that it is shown are
 * sorted.
 */
interface WindowPolicy {
  static WindowPolicy of(WindowSpec spec, Chain chain) {
    Duration duration = spec.duration();
    return duration == null
        ? new RowPolicy(
            spec.rows(), chain.wantsWholeWindows() && spec.maxWait() == null, spec.groupBy())
        : new TimePolicy(new TimeWindows(duration, spec.zone()), spec.groupBy());
  }

  /**
   * The time up to which rows must be released for the group's next window to run, or {@link
   * Group#NEVER}. It is also asked of a group with no rows.
   */
  long completeAt(Group group, Frontier frontier);

  /**
   * How many rows the next call gets, of the first {@code released}. None if the window cannot run
   * on only those.
   *
   * @param mergeUpTo how many rows of several windows the function may be given as one
   */
  int nextSize(Group group, int released, int mergeUpTo);

  /** What the function is given for the next window's rows. */
  Window windowOf(Timetable rows);

  /**
   * Moves the cursor past a call on so many rows, and drops the rows that no later window has.
   *
   * @return how many windows that call stood for
   */
  long moveOn(Group group, int count);

  /** The earliest time that is not late for the group. */
  long floor(Group group);

  /** The reason why a row before this floor is late. */
  String whyLate(Instant floor);

  /** The earliest time of a result of the window that a row of this time starts. */
  long startOf(long time);

  /** How many of the group's windows a run's figures show as open. */
  int openWindows(Group group);

  /**
   * Whether a row joins the next window whatever its time. Such a window can be cut short with no
   * row lost, so its --max-wait counts from its first row, and not from the group's last.
   */
  boolean takesAnyTime();
}
