package dev.tidetable.internal.engine;

import dev.tidetable.internal.text.Amounts;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Windows of so many rows. One runs when it is full, or short at the input's end. The cursor is the
 * latest time that the function has had, and the next start is a count of rows.
 *
 * @param step the rows from one start to the next, if that is given: windows are then never short.
 *     Else 0
 * @param staysWhole whether a short one waits at an end from which a later run goes on
 */
record RowPolicy(int size, int step, boolean staysWhole, List<String> groupBy)
    implements WindowPolicy {
  @Override
  public long completeAt(StageState state, Reach reach) {
    PendingRows rows = state.pending;
    int lacking = lacking(state);
    if (state.holdsRows() && runsShort(reach)) {
      int count = Math.min(lacking, Math.max(1, rows.countUpTo(reach.limit())));
      return state.latest(Math.min(count, rows.size()));
    }
    return rows.size() >= lacking ? state.latest(lacking) : Group.NEVER;
  }

  private boolean runsShort(Reach reach) {
    return switch (reach.end()) {
      case NONE -> false;
      case HURRY -> step == 0;
      case FOR_NOW -> step == 0 && !staysWhole;
      case FOR_GOOD -> true;
    };
  }

  @Override
  public long endsAt(StageState state) {
    return Group.NEVER;
  }

  @Override
  public int nextSize(StageState state, int released, int mergeUpTo) {
    int lacking = lacking(state);
    if (released < lacking) {
      return step > 0 || (released == 0 && state.panes == null) ? NOT_YET : released;
    }
    int merged = Math.min(released, mergeUpTo);
    return Math.max(lacking, merged - merged % size);
  }

  @Override
  public int waitingInNext(StageState state) {
    return Math.min(state.pending.size(), lacking(state));
  }

  @Override
  public Window windowOf(StageState state, int count, Timetable rows) {
    return state.panes == null
        ? Window.ofRows(rows, groupBy)
        : Window.ofRows(
            rows,
            groupBy,
            TimeColumn.toInstant(state.earliest()),
            TimeColumn.toInstant(state.latest(count)));
  }

  @Override
  public long moveOn(StageState state, int count) {
    state.cursor = Math.max(state.cursor, state.latest(count));
    if (step == 0) {
      state.pending.drop(count);
      state.panes = null;
      return Math.max(0, count - 1L) / size + 1;
    }
    state.pending.drop(state.panes == null ? step : 0);
    state.nextStart = start(state) + step;
    state.dropPanes(state.nextStart);
    return 1;
  }

  @Override
  public @Nullable String skip(StageState state, Reach reach) {
    if (step == 0 || state.pending.size() >= lacking(state)) {
      return null;
    }
    long unused =
        (long) size - lacking(state) + state.pending.size() - (start(state) == 0 ? 0 : size - step);
    state.pending.drop(state.pending.size());
    state.panes = null;
    state.nextStart = StageState.NONE;
    return unused == 0
        ? ""
        : "row windows with a step are always whole, so a group's last "
            + Amounts.of(unused, "row")
            + " gave no result";
  }

  @Override
  public long paneEnd(StageState state) {
    int done = size - lacking(state);
    if (step == 0) {
      return size;
    }
    long nextStart = done - done % step + (long) step;
    long nextEnd = done + (long) step - Math.floorMod((long) done - size, step);
    return start(state) + Math.min(nextStart, nextEnd);
  }

  @Override
  public int paneSize(StageState state, long end) {
    return (int) (end - start(state)) - (size - lacking(state));
  }

  @Override
  public boolean refit(Panes panes) {
    panes.moveEnds(pane -> size);
    return step == 0 && panes.rows() <= size && panes.all().size() == 1;
  }

  @Override
  public long floor(StageState state) {
    return Math.max(state.cursor, state.latest(0));
  }

  @Override
  public String whyLate(Instant floor) {
    return "the function already has a row of " + floor;
  }

  @Override
  public boolean takesAnyTime() {
    return true;
  }

  /** How many waiting rows make the next window whole. */
  private int lacking(StageState state) {
    return state.panes == null ? size : (int) (size - state.panes.rows());
  }

  private static long start(StageState state) {
    return Math.max(0, state.nextStart);
  }
}
