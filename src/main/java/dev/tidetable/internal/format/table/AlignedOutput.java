package dev.tidetable.internal.format.table;

import dev.tidetable.internal.format.lines.TextWriter;
import dev.tidetable.internal.format.time.TimeFormatter;
import dev.tidetable.internal.io.CellText;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lines up rows for people to read. A new column gets a new header. */
public final class AlignedOutput implements TextWriter {
  /** The rows that are measured together before any is printed. */
  private static final int PAGE = 1000;

  private final OutputStream out;
  private final TimeFormatter times;
  private final List<String[]> lines = new ArrayList<>();
  private @Nullable Schema shown;
  private int[] widths = {};

  AlignedOutput(OutputStream out, ZoneId zone) {
    this.out = out;
    this.times = new TimeFormatter(zone);
  }

  /** The table with its columns lined up, and their types under their names. */
  public static String preview(Timetable table, ZoneId zone) {
    Schema schema = table.schema();
    String[] types = new String[schema.size() + 1];
    for (int i = 0; i < types.length; i++) {
      types[i] = (i == 0 ? ColumnType.TIME : schema.type(i - 1)).toString();
    }
    List<String[]> lines = new ArrayList<>(List.of(header(schema), types));
    TimeFormatter times = new TimeFormatter(zone);
    for (int row = 0; row < table.rowCount(); row++) {
      lines.add(line(table, row, schema, times));
    }
    return Grid.format(lines, alignRight(schema), new int[types.length]);
  }

  @Override
  public void write(Timetable table) {
    Schema columns = shown == null ? table.schema() : shown;
    for (int i = 0; i < table.columnCount(); i++) {
      String name = table.schema().name(i);
      columns = columns.has(name) ? columns : columns.with(name, table.schema().type(i));
    }
    if (!columns.equals(shown)) {
      if (shown != null && shown.size() == 0 && lines.size() == 1) {
        lines.clear();
      }
      print();
      shown = columns;
      widths = new int[columns.size() + 1];
      lines.add(header(columns));
    }
    for (int row = 0; row < table.rowCount(); row++) {
      lines.add(line(table, row, columns, times));
      if (lines.size() > PAGE) {
        print();
      }
    }
  }

  @Override
  public void flush() {
    print();
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void commit() {
    flush();
  }

  @Override
  public void close() {
    lines.clear();
  }

  @Override
  public boolean canGoOnAfter(String start) {
    return false;
  }

  private void print() {
    if (shown != null) {
      try {
        out.write(Grid.format(lines, alignRight(shown), widths).getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      lines.clear();
    }
  }

  private static String[] header(Schema schema) {
    List<String> names = new ArrayList<>(schema.names());
    names.add(0, Timetable.TIMESTAMP);
    return names.toArray(new String[0]);
  }

  private static boolean[] alignRight(Schema schema) {
    boolean[] right = new boolean[schema.size() + 1];
    for (int i = 0; i < schema.size(); i++) {
      right[i + 1] = schema.type(i).isNumber();
    }
    return right;
  }

  private static String[] line(Timetable table, int row, Schema schema, TimeFormatter times) {
    String[] line = new String[schema.size() + 1];
    line[0] = times.format(table.times().nanos(row));
    for (int i = 0; i < schema.size(); i++) {
      int position = table.schema().indexOf(schema.name(i));
      line[i + 1] = position < 0 ? "" : cell(table.column(position), row, times);
    }
    return line;
  }

  private static String cell(Column column, int row, TimeFormatter times) {
    Object cell = column.get(row);
    if (cell == null) {
      return "";
    }
    return column instanceof TimeColumn instants
        ? times.format(instants.nanos(row))
        : CellText.of(cell);
  }
}
