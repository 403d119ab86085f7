package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.table.Timetable;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a group keeps for one stage of its chain: the rows of windows that have not run. */
class StageState {
  static final long NONE = Long.MIN_VALUE;

  final PendingRows pending;

  /**
   * The {@link WindowPolicy}'s own note of how far its windows have run. Flink does not store
   * watermarks, so this also tells which rows are late.
   */
  long cursor = NONE;

  /** Its note of where the next window starts, if the rows alone do not tell. */
  long nextStart = NONE;

  /** What an aggregate has made of rows that no longer wait; null if there are none. */
  @Nullable Panes panes;

  /** What a window with no rows is made of; null before the first row, or if none is needed. */
  @Nullable Blank blank;

  /**
   * The stage's columns and the group's values.
   *
   * @param row missing in all but the group's columns
   * @param firstStep with {@code windows}, tells a later start whether this is still its stage
   * @param windows a hash of their options
   */
  record Blank(Timetable row, int firstStep, int windows) {}

  StageState(PendingRows pending) {
    this.pending = pending;
  }

  final boolean holdsRows() {
    return pending.size() > 0 || panes != null;
  }

  /** The time of the first row that is in no window yet, or {@link Group#NEVER}. */
  final long earliest() {
    long waiting = pending.size() == 0 ? Group.NEVER : pending.earliest();
    return panes == null ? waiting : Math.min(waiting, panes.firstTime());
  }

  /** The time of the last row among the panes and so many waiting rows. There must be one. */
  final long latest(int waitingRows) {
    long folded = panes == null ? NONE : panes.lastTime();
    return waitingRows == 0 ? folded : Math.max(folded, pending.time(waitingRows - 1));
  }

  /** Drops the panes that end no later than this. */
  final void dropPanes(long end) {
    panes = panes != null && panes.dropUpTo(end) ? panes : null;
  }

  final <S extends StageState> S copyTo(S copy) {
    copy.cursor = cursor;
    copy.nextStart = nextStart;
    copy.panes = panes == null ? null : panes.copy();
    copy.blank = blank;
    return copy;
  }

  /** Writes all but the rows and the cursor. */
  final void writeWindows(TableCodec out) {
    Blank known = Objects.requireNonNull(blank);
    out.putLong(nextStart).putInt(known.firstStep()).putInt(known.windows()).putTable(known.row());
    Panes.write(panes, out);
  }

  final void readWindows(TableCodec codec, ByteBuffer in) {
    nextStart = in.getLong();
    int firstStep = in.getInt();
    int windows = in.getInt();
    blank = new Blank(codec.getTable(in), firstStep, windows);
    panes = Panes.read(in);
  }
}
