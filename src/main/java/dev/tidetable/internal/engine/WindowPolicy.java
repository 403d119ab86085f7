package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;

/** A kind of window: where the first one of a group's sorted rows ends, and when it runs. */
interface WindowPolicy {
  static WindowPolicy of(WindowSpec spec, Chain chain) {
    Duration duration = spec.duration();
    return duration == null
        ? new RowPolicy(
            spec.rows(), chain.wantsWholeWindows() && spec.maxWait() == null, spec.groupBy())
        : new TimePolicy(new TimeWindows(duration, spec.zone()), spec.groupBy());
  }

  /** How many of the rows lie in the first window. */
  int firstSize(PendingRows rows);

  /**
   * The time up to which rows must be released for the first window to run, or {@link Group#NEVER}.
   *
   * @param released how far these rows are released now
   */
  long completeAt(PendingRows rows, Frontier frontier, long released);

  /** What the function is given for a window's rows. */
  Window windowOf(Timetable rows);

  /** The earliest time of a result of the window that a row of this time starts. */
  long startOf(long time);

  /** The earliest time that is not late, once a window whose last row has this time has run. */
  long floorAfter(long lastTime);
}
