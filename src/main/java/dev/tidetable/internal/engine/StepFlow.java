package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.TimedStep;
import dev.tidetable.internal.plan.Stage;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * Passes rows through the steps of a stage, with each step's wake-ups in their place between them.
 */
final class StepFlow {
  /** Takes what comes out of a stage. */
  interface Exit {
    void take(String id, Group group, RunStage stage, Timetable rows);
  }

  private final Chain chain;
  private final ChainCalls calls;
  private final Deadlines deadlines;
  private final List<String> groupBy;
  private final Exit exit;

  StepFlow(Chain chain, ChainCalls calls, Deadlines deadlines, List<String> groupBy, Exit exit) {
    this.chain = chain;
    this.calls = calls;
    this.deadlines = deadlines;
    this.groupBy = groupBy;
    this.exit = exit;
  }

  /** Runs the stage's steps from {@code first} on. */
  void pass(String id, Group group, RunStage stage, int first, Window window, Timetable input) {
    Stage plan = stage.plan;
    Timetable rows = input;
    for (int step = first; step < plan.to(); step++) {
      if (rows.isEmpty()
          && !(plan.keepsEmpty() && step <= plan.perWindow() && plan.perWindow() < plan.to())) {
        return;
      }
      TimedStep timed = deadlines.timed(step);
      if (timed != null && timed.isRowWise()) {
        passInParts(id, group, stage, step, timed, rows);
        return;
      }
      if (timed != null) {
        wakeBefore(id, group, stage, step, TimeColumn.toNanos(window.start()));
      }
      rows = calls.call(id, group, step, window, rows);
    }
    exit.take(id, group, stage, rows);
  }

  /** Wakes a step, at the time that it has asked for. */
  void wake(String id, Group group, RunStage stage, int step) {
    TimedStep timed = Objects.requireNonNull(deadlines.timed(step));
    Object[] states = group.states(chain);
    Window window = moment(group, stage, timed.wakeAt(states));
    pass(
        id,
        group,
        stage,
        step + 1,
        window,
        calls.call(id, group, step, window, () -> timed.wake(window, states)));
  }

  /** Gives a step its wake-ups up to the stream time, and then takes its last results. */
  void finish(String id, Group group, RunStage stage, int step, long streamTime) {
    TimedStep timed = deadlines.timed(step);
    if (timed != null && group.stage(stage.index).blank != null) {
      wakeBefore(id, group, stage, step, streamTime + 1);
      Window window = moment(group, stage, Math.max(streamTime, group.newest));
      Timetable rows =
          calls.call(id, group, step, window, () -> timed.lastResults(window, group.states(chain)));
      pass(id, group, stage, step + 1, window, rows);
    }
  }

  private void passInParts(
      String id, Group group, RunStage stage, int step, TimedStep timed, Timetable rows) {
    Object[] states = group.states(chain);
    TimeColumn times = rows.times();
    int done = 0;
    while (done < times.size()) {
      long wakeAt = wakeBefore(id, group, stage, step, times.bits(done));
      Window part =
          calls.equip(Window.ofRows(rows.slice(done, endOfRowsUpTo(wakeAt, times, done)), groupBy));
      int count = timed.rowsPerCall(part, part, states);
      part =
          count == part.rowCount() ? part : calls.equip(Window.ofRows(part.first(count), groupBy));
      pass(id, group, stage, step + 1, part, calls.call(id, group, step, part, part));
      done += count;
    }
  }

  /** Gives a step its wake-ups before a time, and returns its next. */
  private long wakeBefore(String id, Group group, RunStage stage, int step, long time) {
    TimedStep timed = Objects.requireNonNull(deadlines.timed(step));
    long wakeAt = timed.wakeAt(group.states(chain));
    while (wakeAt < time) {
      wake(id, group, stage, step);
      wakeAt = timed.wakeAt(group.states(chain));
    }
    return wakeAt;
  }

  /** The position after the rows from {@code from} on, which is one of them, up to a time. */
  private static int endOfRowsUpTo(long limit, TimeColumn times, int from) {
    int low = from + 1;
    int high = times.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (times.bits(middle) <= limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** A window with no rows, at one time. */
  private Window moment(Group group, RunStage stage, long time) {
    Timetable row = Objects.requireNonNull(group.stage(stage.index).blank).row();
    Instant at = TimeColumn.toInstant(time);
    return calls.equip(Window.ofRows(row, groupBy, at, at).withRows(row.select(groupBy).first(0)));
  }
}
