package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.AggregateStep;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.Objects;

/** Moves waiting rows into their panes, through the row-wise steps before a stage's aggregate. */
final class Folding {
  private static final int MOST_ROWS = 1 << 16;

  private final Chain chain;
  private final ChainCalls calls;
  private final TimeCheck timeCheck;
  private final Counts counts;

  Folding(Chain chain, ChainCalls calls, TimeCheck timeCheck, Counts counts) {
    this.chain = chain;
    this.calls = calls;
    this.timeCheck = timeCheck;
    this.counts = counts;
  }

  /** Folds the next window's rows up to a time, if that is worth it. */
  void foldReleased(String id, Group group, RunStage stage, long limit, boolean isCrowded) {
    StageState state = group.stage(stage.index);
    PendingRows rows = state.pending;
    if (rows.size() > 0 && rows.isSorted() && stage.folds(rows.size(), isCrowded)) {
      int count = Math.min(rows.countUpTo(limit), stage.policy.waitingInNext(state));
      fold(id, group, stage, stage.folds(count, isCrowded) ? count : 0);
    }
  }

  /** Folds so many of the sorted rows, which belong to the next window. */
  void fold(String id, Group group, RunStage stage, int count) {
    StageState state = group.stage(stage.index);
    AggregateStep aggregate = Objects.requireNonNull(stage.aggregate);
    // Even with no step before the aggregate, a group that has had rows has states.
    group.states(chain);
    for (int left = count; left > 0; ) {
      long end = stage.policy.paneEnd(state);
      int size = Math.min(Math.min(left, MOST_ROWS), stage.policy.paneSize(state, end));
      Batch input = state.pending.first(size);
      stage.noteColumns(state, input.rows());
      Window window = calls.equip(stage.policy.windowOf(state, size, input.rows()));
      Timetable rows = window;
      for (int step = stage.plan.from(); step < aggregate.position() && !rows.isEmpty(); step++) {
        rows = calls.call(id, group, step, window, rows);
      }
      timeCheck.require(aggregate.position(), window, rows);
      Panes panes = state.panes == null ? new Panes() : state.panes;
      panes.at(end, size).add(aggregate, window, input, rows);
      state.panes = panes;
      state.pending.drop(size);
      counts.add(Figure.WAITING, -size);
      left -= size;
    }
  }
}
