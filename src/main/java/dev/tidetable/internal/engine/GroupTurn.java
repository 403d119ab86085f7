package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.Watermarks;
import java.util.List;

/**
 * Does all that is due for one group: its complete windows, its timers, and what is left at the
 * end.
 */
final class GroupTurn {
  private final List<RunStage> stages;
  private final RunStage first;
  private final RunStage waiting;
  private final int judge;
  private final Deadlines deadlines;
  private final Frontier frontier;
  private final Timers timers;
  private final WindowRunner runner;
  private final boolean hasLastResults;

  GroupTurn(EngineParts parts, Frontier frontier, Timers timers, WindowRunner runner) {
    this.stages = parts.stages();
    this.first = stages.getFirst();
    this.waiting = parts.waitingStage();
    this.judge = parts.plan().judgesLateness();
    this.deadlines = parts.deadlines();
    this.hasLastResults = parts.hasLastResults();
    this.frontier = frontier;
    this.timers = timers;
    this.runner = runner;
  }

  void take(String id, Group group) {
    // Counted windows run one at a time, so that they are the earliest of all the groups'.
    boolean more = !timers.allowance().isCounted();
    while (more && runner.mayRun()) {
      more = runner.runComplete(id, group, first, timers.reach(group));
    }
    if (frontier.sortIfReleased(group)) {
      group.waitingSince = Math.min(group.waitingSince, timers.now());
      if (runner.mayRun()) {
        runner.foldReleased(id, group, first, frontier.of(group));
        runner.passEarly(id, group, first, frontier.of(group));
      }
    }
    if (group.newest == Group.NONE) {
      return;
    }
    if (!frontier.isFinal()) {
      for (int index = 0; index < stages.size(); index++) {
        runTimers(id, group, stages.get(index));
      }
    } else if (hasLastResults
        && runner.mayRun()
        && first.policy.completeAt(group, timers.reach(group)) == Group.NEVER) {
      finish(id, group, timers.streamTime().now());
    }
  }

  /** Runs the window that --max-wait is about, or each open one if they overlap in time. */
  void runShort(String id, Group group) {
    StageState state = group.stage(waiting.index);
    boolean more = waiting.index > 0 || frontier.sortIfReleased(group) || group.pending.size() == 0;
    Reach reach = waiting.index > 0 ? Reach.OPEN : timers.reach(group);
    if (more && waiting.policy.takesAnyTime()) {
      runner.runNext(id, group, waiting, reach);
      return;
    }
    while (more && state.holdsRows()) {
      more = close(id, group, waiting, reach);
    }
  }

  /** Ends the input of a group that is to be forgotten, once all its rows are released. */
  void runLast(String id, Group group) {
    boolean isAllReleased =
        frontier.sortIfReleased(group)
            ? frontier.released(group) == group.pending.size()
            : group.pending.size() == 0;
    if (isAllReleased) {
      finish(id, group, Watermarks.NONE);
    }
  }

  private void runTimers(String id, Group group, RunStage stage) {
    long now = timers.streamTimeOf(group);
    StageState state = group.stage(stage.index);
    if (stage.index > 0) {
      runner.runAllComplete(id, group, stage, Reach.OPEN);
    }
    boolean more = true;
    while (more && runner.mayRun() && isDue(group, stage, now)) {
      // The end of a session can be told only from sorted rows.
      state.pending.sort();
      long released = stage.index == 0 ? frontier.of(group) : Watermarks.ALL;
      more =
          isDue(group, stage, now)
              && close(id, group, stage, new Reach(released, Reach.End.NONE, null, now));
    }
    for (int step = stage.plan.from(); step < stage.plan.to(); step++) {
      while (deadlines.wakesAt(group, stage, step) <= now && runner.mayRun()) {
        runner.flow().wake(id, group, stage, step);
        group.wokenSteps |= 1L << step;
      }
    }
  }

  /**
   * A row for a later stage's window that has closed is late from then on at the input. Were it
   * turned away only at that window, it would have moved the states before it, such as a counter's.
   */
  private boolean close(String id, Group group, RunStage stage, Reach reach) {
    long end = stage.index > judge ? deadlines.inputEnd(group, stage) : Group.NEVER;
    long before = group.stage(stage.index).cursor;
    boolean closed = runner.close(id, group, stage, reach);
    if (end != Group.NEVER && group.stage(stage.index).cursor != before && end >= group.newest) {
      StageState input = group.stage(judge);
      input.cursor = Math.max(input.cursor, end + 1);
    }
    return closed;
  }

  private boolean isDue(Group group, RunStage stage, long now) {
    return deadlines.closesAt(group, stage) <= now
        || deadlines.isPassed(group, stage, frontier.of(group));
  }

  private void finish(String id, Group group, long streamTime) {
    for (RunStage stage : stages) {
      Reach reach = Reach.forGood(streamTime);
      runner.runAllComplete(id, group, stage, reach);
      if (stage.policy.completeAt(group.stage(stage.index), reach) != Group.NEVER) {
        return;
      }
      for (int step = Math.max(stage.plan.from(), group.finishedSteps);
          step < stage.plan.to();
          step++) {
        runner.flow().finish(id, group, stage, step, streamTime);
        group.finishedSteps = step + 1;
      }
    }
  }
}
