package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.List;

/**
 * Windows of a length of time. One runs on its group's next row, or when no row will ever come. The
 * cursor is the end of the last one that has run.
 */
record TimePolicy(TimeWindows grid, List<String> groupBy) implements WindowPolicy {

  @Override
  public long completeAt(Group group, Frontier frontier) {
    PendingRows rows = group.pending;
    if (rows.size() == 0) {
      return Group.NEVER;
    }
    int size = firstSize(rows);
    if (size == rows.size()) {
      return frontier.isFinal() ? rows.time(size - 1) : Group.NEVER;
    }
    // A live run would go on to release the next row. This one stops, so it must not wait for that.
    PresentEnd end = frontier.presentEnd();
    return end != null && rows.time(size) <= end.askedAt()
        ? grid.endOf(rows.time(0)) - 1
        : rows.time(size);
  }

  @Override
  public int nextSize(Group group, int released, int mergeUpTo) {
    int size = firstSize(group.pending);
    // Closing it would make its own unreleased rows late.
    return released >= size ? size : 0;
  }

  @Override
  public Window windowOf(Timetable rows) {
    long first = rows.times().bits(0);
    return Window.ofTime(
        rows,
        groupBy,
        TimeColumn.toInstant(grid.startOf(first)),
        TimeColumn.toInstant(Math.min(grid.endOf(first), TimeColumn.MAX_NANOS)));
  }

  @Override
  public long moveOn(Group group, int count) {
    group.cursor = Math.max(group.cursor, grid.endOf(group.pending.time(count - 1)));
    group.pending.drop(count);
    return 1;
  }

  @Override
  public long floor(Group group) {
    return group.cursor;
  }

  @Override
  public String whyLate(Instant floor) {
    return "its time window has closed, as have all up to " + floor;
  }

  @Override
  public long startOf(long time) {
    return grid.startOf(time);
  }

  @Override
  public int openWindows(Group group) {
    return Math.min(1, group.pending.size());
  }

  @Override
  public boolean takesAnyTime() {
    return false;
  }

  private int firstSize(PendingRows rows) {
    return rows.countUpTo(grid.endOf(rows.time(0)) - 1);
  }
}
