package dev.tidetable.internal.engine;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.internal.chain.TimedStep;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stream times at which a group's windows close and its steps wake. A later step's stream time
 * stops short of what the steps before it may still give, so each of its times is traced back
 * through those to the run's own.
 */
final class Deadlines {
  private final List<RunStage> stages;
  private final Chain chain;
  private final @Nullable TimedStep[] timed;
  private final long closeAfter;

  /** How many of the first steps are built in, and so are known to date no result too early. */
  private final int trustedSteps;

  Deadlines(List<RunStage> stages, Chain chain, Duration closeAfter) {
    this.stages = stages;
    this.chain = chain;
    this.closeAfter = closeAfter.toNanos();
    List<StreamFunction<?>> steps = chain.steps();
    this.timed = new TimedStep[steps.size()];
    for (int step = 0; step < timed.length; step++) {
      timed[step] = steps.get(step) instanceof TimedFunction ? new TimedStep(chain, step) : null;
    }
    this.trustedSteps =
        (int) steps.stream().takeWhile(step -> StepName.isBuiltIn(step.getClass())).count();
  }

  /** The step at a position, if it goes by time. */
  @Nullable TimedStep timed(int step) {
    return timed[step];
  }

  /** When a stage's next window closes with no later row. */
  long closesAt(Group group, RunStage stage) {
    long end = inputEnd(group, stage);
    return end == Group.NEVER ? Group.NEVER : Math.max(end, plus(group.arrivedAt, closeAfter));
  }

  /**
   * Whether the group has had a row after a later stage's next window, and all before that row has
   * reached the stage.
   */
  boolean isPassed(Group group, RunStage stage, long released) {
    return stage.index > 0
        && stage.plan.from() <= trustedSteps
        && inputEnd(group, stage) < Math.min(group.newest, released);
  }

  /**
   * When a step wakes. It is later by as much as the group's rows ran behind when they came, so
   * that a device that catches up is not taken to be silent after each row.
   */
  long wakesAt(Group group, RunStage stage, int step) {
    TimedStep function = timed[step];
    if (function == null || group.stage(stage.index).blank == null || !group.hasStates()) {
      return Group.NEVER;
    }
    long time = traceBack(group, stage.index, step, function.wakeAt(group.states(chain)));
    long lag = group.arrivedAt - group.newest;
    return time == Group.NEVER ? Group.NEVER : plus(time, lag < 0 ? Long.MAX_VALUE : lag);
  }

  /**
   * Whether a wake-up is to come that the group's rows have asked for. One that a wake-up has asked
   * for does not count, or a step that wakes every minute would keep its group from ever being
   * forgotten.
   */
  boolean owesWakeUp(Group group) {
    for (RunStage stage : stages) {
      for (int step = stage.plan.from(); step < stage.plan.to(); step++) {
        if ((group.wokenSteps & 1L << step) == 0 && wakesAt(group, stage, step) != Group.NEVER) {
          return true;
        }
      }
    }
    return false;
  }

  /** The earliest of them all, with or without that of the first stage's window. */
  long next(Group group, boolean withFirstWindow) {
    long next = Group.NEVER;
    for (int index = 0; index < stages.size(); index++) {
      RunStage stage = stages.get(index);
      if (index > 0 && stage.policy.completeAt(group.stage(index), Reach.OPEN) != Group.NEVER) {
        // A count of windows has kept it from running.
        return Watermarks.NONE;
      }
      next = index > 0 || withFirstWindow ? Math.min(next, closesAt(group, stage)) : next;
      for (int step = stage.plan.from(); step < stage.plan.to(); step++) {
        next = Math.min(next, wakesAt(group, stage, step));
      }
    }
    return next;
  }

  /**
   * The earliest time of a result that the group may still give, if no row comes before {@code
   * time}.
   */
  long earliestResult(@Nullable Group group, long time) {
    long earliest = time;
    for (RunStage stage : stages) {
      earliest =
          stage.policy.startOf(Math.clamp(earliest, TimeColumn.MIN_NANOS, TimeColumn.MAX_NANOS));
      earliest =
          group == null ? earliest : Math.min(earliest, holdsFrom(group, stage, stage.plan.to()));
    }
    return earliest;
  }

  /** The latest time of a row of the input that could reach a stage's next window. */
  long inputEnd(Group group, RunStage stage) {
    long end = stage.policy.endsAt(group.stage(stage.index));
    return traceBack(group, stage.index - 1, stage.plan.from(), end);
  }

  /**
   * The run's stream time at which that of a step, in or right after a stage, reaches {@code time}.
   */
  private long traceBack(Group group, int stageIndex, int step, long time) {
    long traced = time;
    for (int index = stageIndex; index >= 0 && traced != Group.NEVER; index--) {
      RunStage stage = stages.get(index);
      boolean isHeld = holdsFrom(group, stage, Math.min(step, stage.plan.to())) <= traced;
      traced = isHeld ? Group.NEVER : stage.policy.lastRowFor(traced);
    }
    return traced;
  }

  /** The earliest time that a stage's windows, and its steps before {@code to}, may still give. */
  private long holdsFrom(Group group, RunStage stage, int to) {
    StageState state = group.stage(stage.index);
    long earliest = stage.holdsFrom(state);
    for (int step = stage.plan.from(); step < to && state.blank != null; step++) {
      TimedStep function = timed[step];
      earliest =
          function == null ? earliest : Math.min(earliest, function.holdsFrom(group.states(chain)));
    }
    return earliest;
  }

  private static long plus(long time, long nanos) {
    return time > TimeColumn.MAX_NANOS - nanos ? Group.NEVER : time + nanos;
  }
}
