package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.AggregateStep;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.List;
import java.util.Objects;

/** Runs the windows that the stages' policies cut, as many and for as long as it is allowed to. */
final class WindowRunner {
  private static final int MOST_MERGED_ROWS = 1 << 16;
  private static final long QUICK_CALL_MILLIS = 100;

  private final List<RunStage> stages;
  private final RunStage counted;

  private final Timers timers;
  private final ChainCalls calls;
  private final StepFlow flow;
  private final Folding folding;
  private final Admission admission;
  private final Counts counts;
  private final EngineOutput output;

  /**
   * Whether each window's rows pass through the whole chain in one call, and are its results'
   * place.
   */
  private final boolean isOneCall;

  private long restAt = Long.MAX_VALUE;
  private int mergedRows = 16;
  private boolean toldOfSkip;

  /** The place of the results that are under way. */
  private long place;

  WindowRunner(
      EngineParts parts, Timers timers, Admission admission, Counts counts, EngineOutput output) {
    this.stages = parts.stages();
    this.counted = stages.get(parts.plan().counted());
    Chain chain = parts.chain();
    this.timers = timers;
    this.admission = admission;
    this.counts = counts;
    this.output = output;
    TimeCheck timeCheck = new TimeCheck(stages, chain);
    this.calls =
        new ChainCalls(
            chain, parts.spec().zone(), timeCheck, parts.spec().rejectsOverflow(), counts, output);
    this.flow = new StepFlow(chain, calls, parts.deadlines(), parts.spec().groupBy(), this::leave);
    this.folding = new Folding(chain, calls, timeCheck, counts);
    this.isOneCall = parts.isOneCall();
  }

  StepFlow flow() {
    return flow;
  }

  void restAt(long millis) {
    restAt = millis;
  }

  boolean mayRun() {
    return !timers.allowance().isUsedUp() && timers.now() < restAt;
  }

  /** Runs a stage's next window if that is complete, and says whether it was. */
  boolean runComplete(String id, Group group, RunStage stage, Reach reach) {
    StageState state = group.stage(stage.index);
    PendingRows rows = state.pending;
    if (rows.size() > 0 && rows.earliest() <= reach.limit()) {
      rows.sort();
    }
    return rows.isSorted()
        && stage.policy.completeAt(state, reach) <= reach.limit()
        && (skip(stage, state, reach) || runNext(id, group, stage, reach));
  }

  /** Runs all the complete windows of a stage, whatever the clock says. */
  void runAllComplete(String id, Group group, RunStage stage, Reach reach) {
    boolean more = true;
    while (more) {
      more = runComplete(id, group, stage, reach);
    }
  }

  /** Closes a stage's next time window by a timer, unless it has rows that are not released. */
  boolean close(String id, Group group, RunStage stage, Reach reach) {
    return skip(stage, group.stage(stage.index), reach) || runNext(id, group, stage, reach);
  }

  /** Runs a stage's next window with the sorted rows that are released, if it can do with those. */
  boolean runNext(String id, Group group, RunStage stage, Reach reach) {
    StageState state = group.stage(stage.index);
    Allowance allowance = timers.allowance();
    int mergeUpTo = stage.plan.isRowWise() && !allowance.isCounted() ? mergedRows : 0;
    int count = stage.policy.nextSize(state, state.pending.countUpTo(reach.limit()), mergeUpTo);
    if (count == WindowPolicy.NOT_YET || (stage.index == counted.index && allowance.isUsedUp())) {
      return false;
    }
    long began = timers.now();
    if (state.panes != null || (stage.aggregate != null && stage.plan.overlaps() && count > 0)) {
      runFolded(id, group, stage, count);
    } else if (isOneCall) {
      callChain(id, group, stage, group.pending.first(count));
      moveOn(group, stage, count);
    } else {
      runRows(id, group, stage, count);
    }
    if (stage.index == 0) {
      // Windows are merged only as far as keeps a call short, however slow the function is.
      mergedRows =
          timers.readClock() - began > QUICK_CALL_MILLIS
              ? Math.max(1, count / 2)
              : Math.max(mergedRows, (int) Math.min(2L * count, MOST_MERGED_ROWS));
    }
    return true;
  }

  /** Adds the released rows of a stage's next window to its aggregate, if that is worth it. */
  void foldReleased(String id, Group group, RunStage stage, long limit) {
    folding.foldReleased(id, group, stage, limit, timers.isCrowded());
  }

  /** Gives a row-wise chain the released rows of an open time window, if memory is short. */
  void passEarly(String id, Group group, RunStage stage, long limit) {
    if (isOneCall
        && stage.plan.isRowWise()
        && !stage.policy.takesAnyTime()
        && timers.isCrowded()
        && !timers.allowance().isCounted()) {
      // The last row stays, and keeps the window open.
      int count = Math.min(group.pending.countUpTo(limit), stage.policy.waitingInNext(group)) - 1;
      if (count > 0) {
        callChain(id, group, stage, group.pending.first(count));
        group.cursor = Math.max(group.cursor, group.pending.time(count - 1));
        group.pending.drop(count);
        counts.add(Figure.WAITING, -count);
      }
    }
  }

  private boolean skip(RunStage stage, StageState state, Reach reach) {
    int waiting = state.pending.size();
    String reason = stage.policy.skip(state, reach);
    counts.add(Figure.WAITING, state.pending.size() - waiting);
    if (reason != null && !reason.isEmpty() && !toldOfSkip) {
      toldOfSkip = true;
      output.notice(reason);
    }
    return reason != null;
  }

  /**
   * Passes so many rows through the whole chain, or if they overflow, finds the one that is to
   * blame.
   */
  private void callChain(String id, Group group, RunStage stage, Batch rows) {
    int count = rows.size();
    var outcome = calls.apply(stage.policy.windowOf(group, count, rows.rows()), group);
    if (outcome instanceof ChainCalls.Results(Timetable results)) {
      calls.deliver(id, results, rows);
    } else if (stage.plan.isRowWise() && count > 1) {
      callChain(id, group, stage, rows.slice(0, count / 2));
      callChain(id, group, stage, rows.slice(count / 2, count));
    } else if (outcome instanceof ChainCalls.Overflow(String reason)) {
      admission.reject(id, rows, reason);
    }
  }

  private void runRows(String id, Group group, RunStage stage, int count) {
    StageState state = group.stage(stage.index);
    Window window;
    if (count == 0) {
      window = windowWithNoRows(stage, state);
    } else {
      Timetable rows = state.pending.first(count).rows();
      stage.noteColumns(state, rows);
      window = calls.equip(stage.policy.windowOf(state, count, rows));
    }
    moveOn(group, stage, count);
    flow.pass(id, group, stage, stage.plan.from(), window, window);
  }

  private void runFolded(String id, Group group, RunStage stage, int count) {
    StageState state = group.stage(stage.index);
    folding.fold(id, group, stage, count);
    AggregateStep aggregate = Objects.requireNonNull(stage.aggregate);
    Panes panes = Objects.requireNonNull(state.panes);
    Window window = windowWithNoRows(stage, state);
    Object partial = panes.merged(aggregate, window);
    place = panes.firstPlace();
    moveOn(group, stage, 0);
    if (partial == null) {
      flow.pass(id, group, stage, stage.plan.from(), window, window);
    } else {
      int step = aggregate.position();
      Timetable results =
          calls.call(id, group, step, window, () -> aggregate.finish(window, partial));
      flow.pass(id, group, stage, step + 1, window, results);
    }
  }

  private Window windowWithNoRows(RunStage stage, StageState state) {
    Timetable row = Objects.requireNonNull(state.blank).row();
    return calls.equip(stage.policy.windowOf(state, 0, row).withRows(row.first(0)));
  }

  private void moveOn(Group group, RunStage stage, int count) {
    StageState state = group.stage(stage.index);
    int waiting = state.pending.size();
    long windows = stage.policy.moveOn(state, count);
    counts.add(Figure.WAITING, state.pending.size() - waiting);
    group.waitingSince = stage.index == 0 ? Group.NEVER : group.waitingSince;
    if (stage.index == counted.index && (!stage.plan.streams() || timers.allowance().isCounted())) {
      counts.add(Figure.WINDOWS, windows);
      timers.allowance().useOne();
    }
  }

  /** Gives a stage's results to the next, or to the output. */
  private void leave(String id, Group group, RunStage stage, Timetable rows) {
    if (stage.index + 1 == stages.size()) {
      calls.deliver(id, rows, ChainCalls.placed(isOneCall ? place : group.firstPlace));
    } else if (!rows.isEmpty()) {
      RunStage next = stages.get(stage.index + 1);
      admission.admitToLater(id, group, next, rows);
      runAllComplete(id, group, next, Reach.OPEN);
      foldReleased(id, group, next, Watermarks.ALL);
    }
  }
}
