package dev.tidetable.internal.engine;

import static dev.tidetable.internal.plan.Goal.UNCOUNTED;

import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Timetable;

/** Runs the windows that the policy cuts, as many and for as long as it is allowed to. */
final class WindowRunner {
  private static final int MOST_MERGED_ROWS = 1 << 16;
  private static final long QUICK_CALL_MILLIS = 100;

  private final WindowPolicy policy;
  private final Frontier frontier;
  private final Timers timers;
  private final ChainCalls calls;
  private final Admission admission;
  private final Counts counts;
  private long allowed;
  private long restAt = Long.MAX_VALUE;
  private int mergedRows = 16;

  WindowRunner(
      WindowPolicy policy,
      Frontier frontier,
      Timers timers,
      ChainCalls calls,
      Admission admission,
      Counts counts) {
    this.policy = policy;
    this.frontier = frontier;
    this.timers = timers;
    this.calls = calls;
    this.admission = admission;
    this.counts = counts;
  }

  void allow(long windows) {
    allowed = windows;
  }

  void restAt(long millis) {
    restAt = millis;
  }

  boolean countsWindows() {
    return allowed != UNCOUNTED;
  }

  boolean isDone() {
    return allowed == 0;
  }

  boolean mayRun() {
    return allowed > 0 && timers.now() < restAt;
  }

  /** Runs the group's next window if that is complete, and says whether it was. */
  boolean runComplete(String id, Group group) {
    if ((group.pending.size() > 0 && !frontier.sortIfReleased(group))
        || policy.completeAt(group, frontier) > frontier.of(group)) {
      return false;
    }
    int mergeUpTo = calls.isRowWise() && !countsWindows() ? mergedRows : 0;
    run(id, group, policy.nextSize(group, frontier.released(group), mergeUpTo));
    return true;
  }

  /**
   * Runs the group's next window with the rows that have been released, if it can do with those.
   */
  void runShort(String id, Group group) {
    if (frontier.sortIfReleased(group) && allowed > 0) {
      int count = policy.nextSize(group, frontier.released(group), 0);
      if (count > 0) {
        run(id, group, count);
      }
    }
  }

  private void run(String id, Group group, int count) {
    Batch rows = group.pending.first(count);
    var outcome = calls.apply(policy.windowOf(rows.rows()), group);
    Timetable results =
        outcome instanceof ChainCalls.Results(Timetable given) ? given : Timetable.empty();
    if (outcome instanceof ChainCalls.Overflow(String reason)) {
      if (calls.isRowWise() && count > 1) {
        // Halving finds the one row that is to blame.
        run(id, group, count / 2);
        run(id, group, count - count / 2);
        return;
      }
      admission.reject(id, rows, reason);
    }
    int waiting = group.pending.size();
    counts.addGroup(group, policy, -1);
    counts.add(Figure.WINDOWS, policy.moveOn(group, count));
    counts.addGroup(group, policy, 1);
    counts.add(Figure.WAITING, group.pending.size() - waiting);
    group.waitingSince = Group.NEVER;
    allowed = countsWindows() ? Math.max(0, allowed - 1) : allowed;
    calls.deliver(id, results, rows);

    long began = timers.now();
    // Windows are merged only as far as keeps a call short, however slow the function is.
    mergedRows =
        timers.readClock() - began > QUICK_CALL_MILLIS
            ? Math.max(1, count / 2)
            : Math.max(mergedRows, (int) Math.min(2L * count, MOST_MERGED_ROWS));
  }
}
