package dev.tidetable.internal.expression;

import dev.tidetable.internal.table.Kernels;
import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TimeColumn;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.function.ToIntFunction;

/** The loops over columns of times. */
final class Times {
  private static final long SECOND = 1_000_000_000;

  private Times() {}

  /** A part of each time, no finer than a second, on the clock and calendar of a zone. */
  static Column field(Column column, ZoneId zone, ToIntFunction<LocalDateTime> field) {
    TimeColumn times = (TimeColumn) column;
    ColumnBuilder results = new ColumnBuilder(ColumnType.LONG, times.size());
    long known = Long.MIN_VALUE;
    int value = 0;
    for (int row = 0; row < times.size(); row++) {
      if (times.isMissing(row)) {
        results.addMissing();
      } else {
        long second = Math.floorDiv(times.bits(row), SECOND);
        if (second != known) {
          known = second;
          value = field.applyAsInt(LocalDateTime.ofInstant(Instant.ofEpochSecond(second), zone));
        }
        results.addBits(value);
      }
    }
    return results.build();
  }

  /** The time that passes from one to the other. */
  static Column seconds(Column from, Column to) {
    return Kernels.reals(
        from, to, row -> seconds(((TimeColumn) from).bits(row), ((TimeColumn) to).bits(row)));
  }

  private static double seconds(long from, long to) {
    // Two times can be further apart than a long counts nanoseconds.
    double rough = (double) to - (double) from;
    return Math.abs(rough) < 0x1p62 ? WholeNumbers.quotient(to - from, SECOND) : rough / 1e9;
  }
}
