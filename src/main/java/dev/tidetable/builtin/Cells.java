package dev.tidetable.builtin;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Picks cells for results that have other rows than their input. */
final class Cells {
  /** In place of a row: a missing cell. */
  static final int NONE = -1;

  /** About as many rows as one call should give. */
  static final int ROWS_PER_CALL = 65_536;

  private Cells() {}

  /** As {@link Column#take}, for the first {@code count} of rows that may be {@link #NONE}. */
  static Column take(Column column, int[] rows, int count) {
    ColumnBuilder taken = new ColumnBuilder(column.type(), count);
    for (int i = 0; i < count; i++) {
      if (rows[i] == NONE) {
        taken.addMissing();
      } else if (column instanceof PrimitiveColumn plain && !plain.isMissing(rows[i])) {
        taken.addBits(plain.bits(rows[i]));
      } else {
        taken.add(column, rows[i]);
      }
    }
    return taken.build();
  }

  /** A copy of the marked rows. */
  static Timetable rows(Timetable table, BitSet marked) {
    int[] rows = new int[marked.cardinality()];
    for (int i = 0, row = -1; i < rows.length; i++) {
      row = marked.nextSetBit(row + 1);
      rows[i] = row;
    }
    return table.take(rows);
  }

  /** A table of these columns, whatever their types. */
  static Timetable table(TimeColumn times, List<String> names, List<Column> columns) {
    List<ColumnType> types = new ArrayList<>(columns.size());
    columns.forEach(column -> types.add(column.type()));
    return Timetable.of(times, Schema.of(names, types), columns);
  }
}
