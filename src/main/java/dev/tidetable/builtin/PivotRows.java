package dev.tidetable.builtin;

import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds the row that each cell of a {@link Pivot}'s results comes from. */
final class PivotRows {
  private static final Memo<List<String>, Map<Object, Integer>> PLACES =
      new Memo<>(PivotRows::places);

  private final Pivot pivot;
  private final Timetable rows;
  private final Window window;
  private final List<String> valueNames;
  private final Column[] values;

  /** By result column and result row. */
  private final int[][] sources;

  /** The last row of each time, which gives the result its time and key. */
  private final int[] lastRows;

  private int count;

  /** {@code window} is told of the rows that are left out. */
  PivotRows(Pivot pivot, Timetable rows, Window window) {
    this.pivot = pivot;
    this.rows = rows;
    this.window = window;
    valueNames = pivot.values();
    values = valueNames.stream().map(rows::column).toArray(Column[]::new);
    TimeColumn times = rows.times();
    int most = 0;
    for (int row = 0; row < times.size(); row++) {
      most += row == 0 || times.bits(row) != times.bits(row - 1) ? 1 : 0;
    }
    lastRows = new int[most];
    sources = new int[values.length * pivot.names().size()][most];
    for (int[] column : sources) {
      Arrays.fill(column, Cells.NONE);
    }
    Map<Object, Integer> places = PLACES.get(pivot.names());
    Column by = rows.column(pivot.by());
    boolean noticed = false;
    for (int row = 0; row < times.size(); row++) {
      Integer place = by.isMissing(row) ? null : places.get(name(by, row));
      if (place != null) {
        if (count == 0 || times.bits(row) != times.bits(lastRows[count - 1])) {
          count++;
        }
        lastRows[count - 1] = row;
        put(row, place);
      } else if (!noticed) {
        noticed = true;
        window.notice(
            "rows whose %s is not among names are left out, such as one with %s"
                .formatted(pivot.by(), by.isMissing(row) ? "none" : quoted(by, row)));
      }
    }
  }

  /** A result for each time. */
  Timetable all() {
    return results(count);
  }

  /** The results that no further row can belong to. */
  Timetable beforeLastTime() {
    return results(Math.max(0, count - 1));
  }

  /** A copy of the rows that the last result is made of. */
  Timetable ofLastTime() {
    if (count == 0) {
      return Timetable.empty();
    }
    BitSet used = new BitSet();
    used.set(lastRows[count - 1]);
    for (int[] column : sources) {
      if (column[count - 1] != Cells.NONE) {
        used.set(column[count - 1]);
      }
    }
    return Cells.rows(rows, used);
  }

  private void put(int row, int place) {
    int rejected = Cells.NONE;
    for (int i = 0; i < values.length; i++) {
      if (!values[i].isMissing(row)) {
        int[] column = sources[i * pivot.names().size() + place];
        int old = column[count - 1];
        column[count - 1] = row;
        if (old != Cells.NONE && old != rejected && !isSame(values[i], old, row)) {
          rejected = old;
          window.reject(
              rows.slice(old, old + 1),
              ("a later row has another %s for %s at the same time; if they are of different"
                      + " devices, give --group-by")
                  .formatted(valueNames.get(i), Grid.quoted(pivot.names().get(place))));
        }
      }
    }
  }

  private Timetable results(int size) {
    List<String> names = new ArrayList<>(Pivot.results(valueNames, pivot.names()));
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      columns.add(Cells.take(values[i / pivot.names().size()], sources[i], size));
    }
    int[] last = Arrays.copyOf(lastRows, size);
    // A key that is the name or a value says nothing of the whole row.
    if (rows.schema().has(Timetable.KEY)
        && !pivot.by().equals(Timetable.KEY)
        && !valueNames.contains(Timetable.KEY)) {
      names.add(Timetable.KEY);
      columns.add(rows.column(Timetable.KEY).take(last));
    }
    return Cells.table(rows.times().take(last), names, columns);
  }

  private static boolean isSame(Column column, int row, int other) {
    return column instanceof DecimalColumn decimals
        ? decimals.getDecimal(row).compareTo(decimals.getDecimal(other)) == 0
        : Objects.deepEquals(column.get(row), column.get(other));
  }

  /** A cell as {@link #places} has it. */
  private static Object name(Column by, int row) {
    return switch (by.type().kind()) {
      case LONG -> Long.valueOf(((LongColumn) by).getLong(row));
      case DOUBLE -> Double.valueOf(((DoubleColumn) by).getDouble(row));
      case DECIMAL -> ((DecimalColumn) by).getDecimal(row).stripTrailingZeros();
      case TEXT, BOOLEAN, TIME, DOUBLE_ARRAY -> String.valueOf(by.get(row));
    };
  }

  /** The place of each name, also as any type of number that it spells. */
  private static Map<Object, Integer> places(List<String> names) {
    Map<Object, Integer> places = new HashMap<>();
    for (int place = 0; place < names.size(); place++) {
      places.put(names.get(place), place);
      if (TextColumn.of(names.get(place)).getNumber(0) instanceof BigDecimal number) {
        places.putIfAbsent(number.stripTrailingZeros(), place);
        places.putIfAbsent(number.doubleValue(), place);
        if (number.compareTo(BigDecimal.valueOf(number.longValue())) == 0) {
          places.putIfAbsent(number.longValue(), place);
        }
      }
    }
    return places;
  }

  private static String quoted(Column by, int row) {
    return Grid.quoted(String.valueOf(by.get(row)));
  }
}
