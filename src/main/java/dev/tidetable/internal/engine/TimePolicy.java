package dev.tidetable.internal.engine;

import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Windows of a length of time. The cursor is the first time after the last one that has run. */
record TimePolicy(TimeWindows windows, boolean keepsEmpty, List<String> groupBy)
    implements EndingPolicy {
  private static final long MOST_EMPTY = 1_000_000;

  @Override
  public long emptyAt(StageState state, Reach reach) {
    long start = start(state);
    return start != Group.NEVER && reach.isFinal() && windows.first(start) <= reach.streamTime()
        ? start
        : Group.NEVER;
  }

  @Override
  public long endsAt(StageState state) {
    long start = start(state);
    return start == Group.NEVER ? Group.NEVER : windows.last(start);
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
