package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Windows of a length of time. One runs on its group's next row, or when no row will ever come. The
 * cursor is the first time after the last one that has run.
 */
record TimePolicy(TimeWindows windows, boolean keepsEmpty, List<String> groupBy)
    implements WindowPolicy {
  private static final long MOST_EMPTY = 1_000_000;

  @Override
  public long completeAt(StageState state, Reach reach) {
    long start = start(state);
    if (start == Group.NEVER) {
      return Group.NEVER;
    }
    long last = windows.last(start);
    if (!state.holdsRows()) {
      return reach.isFinal() && windows.first(start) <= reach.streamTime() ? start : Group.NEVER;
    }
    return completeAt(state, last, reach);
  }

  /** When a window that has rows up to the time {@code last} is complete. */
  static long completeAt(StageState state, long last, Reach reach) {
    PendingRows rows = state.pending;
    int size = rows.countUpTo(last);
    if (size == rows.size()) {
      return reach.isFinal() ? state.latest(size) : Group.NEVER;
    }
    // A live run would go on to release the next row. This one stops, so it must not wait for that.
    PresentEnd end = reach.presentEnd();
    return end != null && rows.time(size) <= end.askedAt() ? last : rows.time(size);
  }

  @Override
  public long endsAt(StageState state) {
    long start = start(state);
    return start == Group.NEVER ? Group.NEVER : windows.last(start);
  }

  @Override
  public int nextSize(StageState state, int released, int mergeUpTo) {
    int size = waitingInNext(state);
    // Closing it would make its own unreleased rows late.
    return released >= size ? size : NOT_YET;
  }

  @Override
  public int waitingInNext(StageState state) {
    return state.pending.countUpTo(endsAt(state));
  }

  @Override
  public Window windowOf(StageState state, int count, Timetable rows) {
    long start = start(state);
    return Window.ofTime(
        rows,
        groupBy,
        TimeColumn.toInstant(start),
        TimeColumn.toInstant(Math.min(windows.end(start), TimeColumn.MAX_NANOS)));
  }

  @Override
  public long moveOn(StageState state, int count) {
    long start = start(state);
    long next = windows.next(start);
    state.cursor = Math.max(state.cursor, windows.last(start) + 1);
    state.nextStart = keepsEmpty || windows.overlap() ? next : StageState.NONE;
    state.pending.drop(state.pending.countUpTo(windows.first(next) - 1));
    state.dropPanes(windows.first(next));
    return 1;
  }

  /** Empty windows then start again with the group's next row. */
  @Override
  public @Nullable String skip(StageState state, Reach reach) {
    if (!keepsEmpty || state.nextStart == StageState.NONE) {
      return null;
    }
    long start = state.nextStart;
    long until = state.holdsRows() ? state.earliest() : reach.streamTime();
    if (windows.countBetween(start, until) <= MOST_EMPTY) {
      return null;
    }
    state.nextStart = StageState.NONE;
    return "skipped a gap of over a million empty windows, from "
        + TimeColumn.toInstant(start)
        + " to "
        + TimeColumn.toInstant(until);
  }

  @Override
  public long paneEnd(StageState state) {
    return windows.paneEnd(state.pending.time(0));
  }

  @Override
  public int paneSize(StageState state, long end) {
    return state.pending.countUpTo(end - 1);
  }

  @Override
  public boolean refit(Panes panes) {
    panes.moveEnds(pane -> windows.paneEnd(pane.firstTime));
    return panes.lastTime() <= windows.last(windows.firstWith(panes.firstTime()))
        && panes.all().stream().allMatch(pane -> pane.lastTime < pane.end);
  }

  @Override
  public String whyLate(Instant floor) {
    return "its time window has closed, as have all up to " + floor;
  }

  @Override
  public long holdsFrom(StageState state) {
    return start(state);
  }

  @Override
  public long startOf(long time) {
    return windows.firstWith(time);
  }

  @Override
  public long lastRowFor(long time) {
    return windows.last(
        windows.floor(Math.clamp(time, TimeColumn.MIN_NANOS, TimeColumn.MAX_NANOS)));
  }

  @Override
  public boolean takesAnyTime() {
    return false;
  }

  /** The start of the next window, or {@link Group#NEVER}. */
  private long start(StageState state) {
    long next = state.nextStart;
    long earliest = state.earliest();
    if (next != StageState.NONE
        && next <= TimeColumn.MAX_NANOS
        && (keepsEmpty || earliest <= windows.last(next))) {
      return next;
    }
    return earliest == Group.NEVER ? Group.NEVER : windows.firstWith(earliest);
  }
}
