package dev.tidetable.internal.engine;

import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.List;

/**
 * Rows at most a gap apart share a window, which ends that gap after its last row. The cursor is
 * the first time after the last one that has run.
 */
record SessionPolicy(long gap, List<String> groupBy) implements EndingPolicy {
  private static final long ONLY_PANE = 0;

  @Override
  public long endsAt(StageState state) {
    if (!state.holdsRows()) {
      return Group.NEVER;
    }
    PendingRows rows = state.pending;
    long last = Math.max(state.earliest(), state.latest(0));
    return after(rows.isSorted() ? rows.lastWithin(gap, last) : last);
  }

  @Override
  public Window windowOf(StageState state, int count, Timetable rows) {
    return Window.ofTime(
        rows, groupBy, TimeColumn.toInstant(state.earliest()), TimeColumn.toInstant(endsAt(state)));
  }

  @Override
  public long moveOn(StageState state, int count) {
    state.cursor = Math.max(state.cursor, endsAt(state) + 1);
    state.pending.drop(count);
    state.panes = null;
    return 1;
  }

  @Override
  public long paneEnd(StageState state) {
    return ONLY_PANE;
  }

  @Override
  public int paneSize(StageState state, long end) {
    return state.pending.size();
  }

  @Override
  public boolean refit(Panes panes) {
    panes.moveEnds(pane -> ONLY_PANE);
    return panes.all().size() == 1;
  }

  /** A row that is further ahead of the open session would be one of its own, and come after it. */
  @Override
  public long floor(StageState state) {
    return state.panes == null
        ? state.cursor
        : Math.max(
            state.cursor, Math.max(state.panes.firstTime(), TimeColumn.MIN_NANOS + gap) - gap);
  }

  @Override
  public String whyLate(Instant floor) {
    return "its session has closed, or a later one is under way: rows must be from "
        + floor
        + " on";
  }

  private long after(long time) {
    return Math.min(time, TimeColumn.MAX_NANOS - gap) + gap;
  }
}
