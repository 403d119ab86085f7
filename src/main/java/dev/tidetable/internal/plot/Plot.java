package dev.tidetable.internal.plot;

import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Collects columns batch by batch, in bounded memory, and draws them against time. */
public final class Plot {
  private static final int MOST_COLUMNS = 12;
  private static final int MOST_GROUPS = Chart.MOST_LINES;

  private final List<String> columns;
  private final List<String> groupBy;
  private final Set<String> seen = new LinkedHashSet<>();
  private final Map<Object, Integer> groups = new LinkedHashMap<>();
  private final List<String> groupLabels = new ArrayList<>();
  private final Map<String, @Nullable Line[]> lines = new LinkedHashMap<>();
  private long rowCount;

  /**
   * A plot with no rows yet.
   *
   * @param columns the columns to draw; if none, every column of numbers but the key and the group
   * @param groupBy the columns whose values each get a line of their own
   */
  public Plot(List<String> columns, List<String> groupBy) {
    this.columns = columns.stream().distinct().toList();
    this.groupBy = List.copyOf(groupBy);
    this.columns.forEach(this::linesOf);
  }

  /** Takes in more rows. */
  public void add(Timetable batch) {
    seen.addAll(batch.columnNames());
    rowCount += batch.rowCount();
    int[] groupOfRow = groupsOf(batch);
    for (String name : columns.isEmpty() ? numbersIn(batch) : columns) {
      @Nullable Line[] byGroup = linesOf(name);
      DoubleColumn cells = batch.schema().has(name) ? values(name, batch.column(name)) : null;
      for (int row = 0; row < groupOfRow.length; row++) {
        Line line = byGroup[groupOfRow[row]];
        if (line == null) {
          line = new Line();
          byGroup[groupOfRow[row]] = line;
        }
        line.add(batch.times().nanos(row), cells == null ? Double.NaN : cells.getDouble(row));
      }
    }
  }

  /** The number of rows so far. */
  public long rowCount() {
    return rowCount;
  }

  /**
   * The image's bytes.
   *
   * @param overlay whether all columns share one panel, instead of having one each
   */
  public byte[] draw(ImageFormat format, String title, ZoneId zone, boolean overlay) {
    List<Chart.Panel> panels = panels(overlay);
    ImageFormat.requireFonts();
    return format.encode(Chart.of(title, panels, zone), Chart.sizeFor(panels.size()));
  }

  List<Chart.Panel> panels(boolean overlay) {
    checkThereIsSomethingToDraw();
    List<Chart.Panel> panels = new ArrayList<>();
    List<Chart.Series> all = new ArrayList<>();
    for (Map.Entry<String, @Nullable Line[]> column : lines.entrySet()) {
      List<Chart.Series> own = new ArrayList<>();
      for (int group = 0; group < groupLabels.size(); group++) {
        Line line = column.getValue()[group];
        if (line != null) {
          own.add(new Chart.Series(label(column.getKey(), group, overlay), line.points()));
        }
      }
      panels.add(new Chart.Panel(column.getKey(), own));
      all.addAll(own);
    }
    if (overlay && all.size() > Chart.MOST_LINES) {
      throw new TidetableException(
          all.size()
              + " lines are past the limit of "
              + Chart.MOST_LINES
              + " in one panel; leave out --overlay");
    }
    return overlay ? List.of(new Chart.Panel(String.join(", ", lines.keySet()), all)) : panels;
  }

  private void checkThereIsSomethingToDraw() {
    if (rowCount == 0) {
      throw new TidetableException("there are no rows to plot");
    }
    for (List<String> names : List.of(columns, groupBy)) {
      for (String name : names) {
        if (!seen.contains(name)) {
          throw new TidetableException(Spelling.unknown("column", name, seen));
        }
      }
    }
    if (lines.isEmpty()) {
      throw new TidetableException(
          "there is no column of numbers to plot; the columns are: " + String.join(", ", seen));
    }
  }

  private String label(String column, int group, boolean overlay) {
    if (groupBy.isEmpty()) {
      return column;
    }
    return (overlay && lines.size() > 1 ? column + ", " : "") + groupLabels.get(group);
  }

  private List<String> numbersIn(Timetable batch) {
    Set<String> names = new LinkedHashSet<>(lines.keySet());
    for (String name : batch.columnNames()) {
      if (batch.schema().type(name).isNumber()
          && !name.equals(Timetable.KEY)
          && !groupBy.contains(name)) {
        names.add(name);
      }
    }
    return List.copyOf(names);
  }

  private @Nullable Line[] linesOf(String column) {
    if (lines.size() == MOST_COLUMNS && !lines.containsKey(column)) {
      throw new TidetableException(
          "a plot is limited to " + MOST_COLUMNS + " columns; choose some with --columns");
    }
    return lines.computeIfAbsent(column, unused -> new Line[MOST_GROUPS]);
  }

  private int[] groupsOf(Timetable batch) {
    int[] groupOfRow = new int[batch.rowCount()];
    @Nullable Object[] values = new Object[groupBy.size()];
    List<@Nullable Object> key = Arrays.asList(values);
    for (int row = 0; row < groupOfRow.length && (row == 0 || values.length > 0); row++) {
      for (int i = 0; i < values.length; i++) {
        int position = batch.schema().indexOf(groupBy.get(i));
        Object cell = position < 0 ? null : batch.column(position).get(row);
        values[i] = cell == null ? null : GroupId.plain(GroupId.of(cell));
      }
      Integer known = groups.get(key);
      groupOfRow[row] = known == null ? newGroup(new ArrayList<>(key)) : known;
    }
    return groupOfRow;
  }

  private int newGroup(List<@Nullable Object> key) {
    if (groups.size() == MOST_GROUPS) {
      throw new TidetableException(
          "a plot is limited to " + MOST_GROUPS + " groups; choose some first with \"run filter\"");
    }
    StringJoiner label = new StringJoiner(", ");
    for (int i = 0; i < key.size(); i++) {
      label.add(groupBy.get(i) + (key.get(i) == null ? " missing" : "=" + key.get(i)));
    }
    groupLabels.add(label.toString());
    groups.put(key, groups.size());
    return groups.size() - 1;
  }

  private static DoubleColumn values(String name, Column cells) {
    try {
      return switch (cells.type().kind()) {
        case DOUBLE, DECIMAL, TEXT -> cells.toDoubles();
        case LONG, BOOLEAN -> nearest((PrimitiveColumn) cells);
        case TIME, DOUBLE_ARRAY -> (DoubleColumn) cells.as(ColumnType.DOUBLE);
      };
    } catch (TidetableException e) {
      throw new TidetableException(
          "column \"%s\" is %s; only numbers and booleans can be plotted"
              .formatted(name, cells.type()),
          e);
    }
  }

  private static DoubleColumn nearest(PrimitiveColumn whole) {
    double[] values = new double[whole.size()];
    Arrays.setAll(values, row -> whole.isMissing(row) ? Double.NaN : (double) whole.bits(row));
    return DoubleColumn.of(values);
  }
}
