package dev.tidetable.internal.rows;

import dev.tidetable.internal.io.CellText;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A group's values as one string, which is its key in stored state: the values joined by commas,
 * with {@code \N} for a missing one and a backslash before each comma and backslash in text.
 */
public final class GroupId {
  /** The id of the one group that rows form when they are not grouped. */
  public static final String UNGROUPED = "";

  private static final String MISSING = "\\N";

  private GroupId() {}

  /** The id for one cell, or for a list of cells. */
  public static String of(@Nullable Object value) {
    if (value instanceof String text) {
      return text.replace("\\", "\\\\").replace(",", "\\,");
    }
    if (value instanceof List<?> values) {
      return values.stream().map(GroupId::of).collect(Collectors.joining(","));
    }
    if (value instanceof Double number
        && number == Math.rint(number)
        && Math.abs(number) < 0x1p63) {
      return Long.toString(number.longValue());
    }
    if (value instanceof BigDecimal || value instanceof double[]) {
      return of(comparable(value));
    }
    return value == null ? MISSING : CellText.of(value);
  }

  /**
   * A row's cell in the one column, or a list of its cells in several. It can be a key in a map.
   */
  public static @Nullable Object cells(Column[] columns, int row) {
    if (columns.length == 1) {
      return comparable(columns[0].get(row));
    }
    List<@Nullable Object> cells = new ArrayList<>(columns.length);
    for (Column column : columns) {
      cells.add(comparable(column.get(row)));
    }
    return cells;
  }

  /** The decimals 1.50 and 1.5 are one group, and so are two arrays with the same values. */
  private static @Nullable Object comparable(@Nullable Object cell) {
    if (cell instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    return cell instanceof double[] array ? CellText.of(array) : cell;
  }

  /** The values as people write them, with nothing for a missing one. */
  public static String plain(String id) {
    if (id.indexOf('\\') < 0) {
      return id;
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < id.length(); i++) {
      boolean escape = id.charAt(i) == '\\';
      char c = id.charAt(escape ? ++i : i);
      if (!escape || c != 'N') {
        text.append(c);
      }
    }
    return text.toString();
  }

  /** The Kafka key of a group's results that have none of their own. */
  public static @Nullable String toKey(String id) {
    String key = plain(id);
    return key.isEmpty() ? null : key;
  }

  /** A group's results, in which each row with no key of its own has the group's. */
  public static Timetable withKey(Timetable rows, String id) {
    String groupKey = toKey(id);
    if (groupKey == null) {
      return rows;
    }
    if (!rows.schema().has(Timetable.KEY)) {
      return rows.with(Timetable.KEY, Column.repeat(ColumnType.TEXT, groupKey, rows.rowCount()));
    }
    if (!(rows.column(Timetable.KEY) instanceof TextColumn own)) {
      return rows;
    }
    ColumnBuilder keys = new ColumnBuilder(ColumnType.TEXT, own.size());
    for (int row = 0; row < own.size(); row++) {
      String key = own.get(row);
      keys.addText(key == null || key.isEmpty() ? groupKey : key);
    }
    return rows.with(Timetable.KEY, keys.build());
  }
}
