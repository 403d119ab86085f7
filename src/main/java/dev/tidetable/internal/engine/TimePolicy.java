package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.List;

/** Windows of a length of time. One runs on its group's next row, or when no row will ever come. */
record TimePolicy(TimeWindows grid, List<String> groupBy) implements WindowPolicy {
  @Override
  public int firstSize(PendingRows rows) {
    return rows.countUpTo(grid.endOf(rows.time(0)) - 1);
  }

  @Override
  public long completeAt(PendingRows rows, Frontier frontier, long released) {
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
  public Window windowOf(Timetable rows) {
    long first = rows.times().bits(0);
    return Window.ofTime(
        rows,
        groupBy,
        TimeColumn.toInstant(grid.startOf(first)),
        TimeColumn.toInstant(Math.min(grid.endOf(first), TimeColumn.MAX_NANOS)));
  }

  @Override
  public long floorAfter(long lastTime) {
    return grid.endOf(lastTime);
  }

  @Override
  public long startOf(long time) {
    return grid.startOf(time);
  }
}
