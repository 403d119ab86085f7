package dev.tidetable.internal.engine;

import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.List;

/**
 * Windows of so many rows. One runs when it is full, or short at the input's end. The cursor is the
 * latest time that the function has had.
 *
 * @param staysWhole whether a short one waits at an end from which a later run goes on
 */
record RowPolicy(int size, boolean staysWhole, List<String> groupBy) implements WindowPolicy {
  @Override
  public long completeAt(Group group, Frontier frontier) {
    PendingRows rows = group.pending;
    if (rows.size() > 0 && (frontier.isFinal() || (frontier.isAtEnd() && !staysWhole))) {
      return rows.time(Math.max(0, Math.min(size, frontier.released(group)) - 1));
    }
    return rows.size() >= size ? rows.time(size - 1) : Group.NEVER;
  }

  @Override
  public int nextSize(Group group, int released, int mergeUpTo) {
    int merged = Math.min(released, mergeUpTo);
    return Math.max(Math.min(released, size), merged - merged % size);
  }

  @Override
  public Window windowOf(Timetable rows) {
    return Window.ofRows(rows, groupBy);
  }

  @Override
  public long moveOn(Group group, int count) {
    group.cursor = Math.max(group.cursor, group.pending.time(count - 1));
    group.pending.drop(count);
    return (count - 1L) / size + 1;
  }

  @Override
  public long floor(Group group) {
    return group.cursor;
  }

  @Override
  public String whyLate(Instant floor) {
    return "the function already has a row of " + floor;
  }

  @Override
  public long startOf(long time) {
    return time;
  }

  @Override
  public int openWindows(Group group) {
    return 0;
  }

  @Override
  public boolean takesAnyTime() {
    return true;
  }
}
