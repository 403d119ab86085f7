package dev.tidetable.internal.cli;

import dev.tidetable.table.Columns;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The part of a stream that --columns, --to and --limit leave. */
final class Selection {
  private final @Nullable List<String> columns;
  private final @Nullable Instant to;
  private final boolean inTimeOrder;
  private long left;

  /** No columns means all of them. The time is always there. */
  Selection(List<String> columns, @Nullable Instant to, long limit, boolean inTimeOrder) {
    this.columns =
        columns.isEmpty()
            ? null
            : columns.stream()
                .filter(name -> !name.equals(Timetable.TIMESTAMP))
                .distinct()
                .toList();
    this.to = to;
    this.left = limit;
    this.inTimeOrder = inTimeOrder;
  }

  Columns columnsToRead() {
    if (columns == null) {
      return Columns.all();
    }
    Columns read = Columns.only();
    for (String name : columns) {
      read = read.any(name);
    }
    return read;
  }

  /** What is wanted of the next rows. */
  Timetable take(Timetable rows) {
    Timetable early = to == null ? rows : before(rows, TimeColumn.toNanos(to));
    Timetable taken = early.first((int) Math.min(left, early.rowCount()));
    left = inTimeOrder && early.rowCount() < rows.rowCount() ? 0 : left - taken.rowCount();
    return columns == null ? taken : taken.select(columns);
  }

  /** Whether no later row is wanted. */
  boolean isComplete() {
    return left == 0;
  }

  private static Timetable before(Timetable rows, long end) {
    return rows.take(
        IntStream.range(0, rows.rowCount()).filter(row -> rows.times().nanos(row) < end).toArray());
  }
}
