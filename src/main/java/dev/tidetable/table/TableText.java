package dev.tidetable.table;

import dev.tidetable.internal.text.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What {@link Timetable#toString} prints. */
final class TableText {
  private static final int ROWS_AT_EACH_END = 10;

  private TableText() {}

  static String of(Timetable table) {
    int width = table.columnCount() + 1;
    List<String[]> lines = new ArrayList<>();
    List<String> header = new ArrayList<>(table.columnNames());
    header.add(0, Timetable.TIMESTAMP);
    lines.add(header.toArray(new String[0]));
    int hidden = table.rowCount() - 2 * ROWS_AT_EACH_END;
    if (hidden > 1) {
      addRows(table.first(ROWS_AT_EACH_END), lines);
      lines.add(new String[] {"(" + hidden + " more rows)"});
      addRows(table.last(ROWS_AT_EACH_END), lines);
    } else {
      addRows(table, lines);
    }
    boolean[] alignRight = new boolean[width];
    for (int i = 1; i < width; i++) {
      alignRight[i] = table.schema().type(i - 1).isNumber();
    }
    return Grid.format(lines, alignRight, new int[width]);
  }

  private static void addRows(Timetable table, List<String[]> lines) {
    for (Row row : table) {
      String[] line = new String[table.columnCount() + 1];
      line[0] = row.time().toString();
      for (int i = 1; i < line.length; i++) {
        line[i] = Column.show(Objects.requireNonNullElse(table.column(i - 1).get(row.index()), ""));
      }
      lines.add(line);
    }
  }
}
