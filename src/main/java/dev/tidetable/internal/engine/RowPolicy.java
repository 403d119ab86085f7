package dev.tidetable.internal.engine;

import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.List;

/**
 * Windows of so many rows. One runs when it is full, or short at the input's end.
 *
 * @param staysWhole whether a short one waits at an end from which a later run goes on
 */
record RowPolicy(int size, boolean staysWhole, List<String> groupBy) implements WindowPolicy {
  @Override
  public int firstSize(PendingRows rows) {
    return Math.min(rows.size(), size);
  }

  @Override
  public long completeAt(PendingRows rows, Frontier frontier, long released) {
    if (frontier.isFinal() || (frontier.isAtEnd() && !staysWhole)) {
      return rows.time(Math.max(0, Math.min(size, rows.countUpTo(released)) - 1));
    }
    return rows.size() >= size ? rows.time(size - 1) : Group.NEVER;
  }

  @Override
  public Window windowOf(Timetable rows) {
    return Window.ofRows(rows, groupBy);
  }

  @Override
  public long floorAfter(long lastTime) {
    return lastTime;
  }

  @Override
  public long startOf(long time) {
    return time;
  }
}
