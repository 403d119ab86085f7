package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.DecimalMark;
import dev.tidetable.internal.format.cells.NumberScanner;
import dev.tidetable.internal.format.cells.TimeProbe;
import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.time.TimeFormatter;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.io.CellText;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows as CSV that reads back with the same values and types. It serves one thread. */
public final class CsvPrinter {
  private static final int SHORTEST_DATE = "1/2/2024".length();

  private final char delimiter;
  private final boolean terminal;
  private final TimeFormatter times;
  private final NumberScanner numbers = new NumberScanner();
  private @Nullable TimeProbe probe;

  /** For a {@code terminal}, control characters are spelt out. */
  public CsvPrinter(char delimiter, ZoneId zone, boolean terminal) {
    this.delimiter = delimiter;
    this.terminal = terminal;
    this.times = new TimeFormatter(zone);
  }

  public void header(List<String> names, ByteSink out) {
    out.putUtf8(Timetable.TIMESTAMP);
    for (String name : names) {
      putText(name, true, out.put(delimiter));
    }
    out.put('\n');
  }

  /** Prints the cells of the named columns. One that the table lacks is missing. */
  public void rows(Timetable table, List<String> names, ByteSink out) {
    @Nullable Column[] columns = new Column[names.size()];
    ColumnType.Kind[] kinds = new ColumnType.Kind[columns.length];
    for (int i = 0; i < columns.length; i++) {
      int position = table.schema().indexOf(names.get(i));
      columns[i] = position < 0 ? null : table.column(position);
      kinds[i] = (position < 0 ? ColumnType.TEXT : table.schema().type(position)).kind();
    }
    int key = names.indexOf(Timetable.KEY);
    TimeColumn rowTimes = table.times();
    for (int row = 0; row < table.rowCount(); row++) {
      times.format(rowTimes.bits(row), out);
      for (int i = 0; i < columns.length; i++) {
        out.put(delimiter);
        Column column = columns[i];
        if (column != null && !CellText.isMissing(column, row)) {
          putCell(kinds[i], column, row, i == key, out);
        }
      }
      out.put('\n');
    }
  }

  private ByteSink putCell(
      ColumnType.Kind kind, Column column, int row, boolean isKey, ByteSink out) {
    return switch (kind) {
      case LONG -> out.putLong(bits(column, row));
      case DOUBLE -> out.putDouble(Double.longBitsToDouble(bits(column, row)));
      case DECIMAL -> CellText.put((DecimalColumn) column, row, out);
      case BOOLEAN -> out.putUtf8(bits(column, row) == 0 ? "false" : "true");
      case TEXT -> putText(((TextColumn) column).get(row), isKey, out);
      case TIME -> {
        times.format(bits(column, row), out);
        yield out;
      }
      case DOUBLE_ARRAY -> {
        String json =
            CellText.putJson(((DoubleArrayColumn) column).view(row), new ByteSink()).toString();
        yield put(json, needsQuotes(json), out);
      }
    };
  }

  private static long bits(Column column, int row) {
    return ((PrimitiveColumn) column).bits(row);
  }

  /**
   * A name or a key is always text. Any other text is quoted if it would read as something else.
   */
  private ByteSink putText(@Nullable String text, boolean alwaysText, ByteSink out) {
    if (text == null) {
      return out;
    }
    // A spreadsheet takes -5 as a number, and does not run it.
    String cell = Formulas.needsGuard(text) && !isPlainNumber(text) ? Formulas.guard(text) : text;
    cell = terminal ? Grid.printable(cell) : cell;
    return put(cell, needsQuotes(cell) || (!alwaysText && readsAsOther(cell)), out);
  }

  private static ByteSink put(String cell, boolean quoted, ByteSink out) {
    return quoted ? out.put('"').putUtf8(cell.replace("\"", "\"\"")).put('"') : out.putUtf8(cell);
  }

  private boolean isPlainNumber(String text) {
    return Character.isDigit(text.charAt(text.length() - 1))
        && numbers.scan(text, DecimalMark.POINT) != NumberScanner.Kind.NONE;
  }

  /** Semicolons and tabs too, since some spreadsheets cut cells at those. */
  private boolean needsQuotes(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == delimiter || c == '"' || c == ';' || c == '\t' || c == '\n' || c == '\r') {
        return true;
      }
    }
    return cell.isEmpty() || Words.trim(cell).length() != cell.length();
  }

  private boolean readsAsOther(String cell) {
    char first = cell.charAt(0);
    if (first >= '0' && first <= '9' && cell.length() >= SHORTEST_DATE && probe().isTime(cell)) {
      return true;
    }
    boolean mayBeNumber = !Character.isLetter(first) || "nNiI".indexOf(first) >= 0;
    return Words.isBoolean(cell) || (mayBeNumber && (Words.isMissing(cell) || isQuantity(cell)));
  }

  /** An ID such as 007 is read as text as it is. */
  private boolean isQuantity(String cell) {
    return switch (numbers.scan(cell, DecimalMark.UNKNOWN)) {
      case WHOLE, DOUBLE, DOUBTFUL -> true;
      case PADDED, HUGE, NONE -> false;
    };
  }

  private TimeProbe probe() {
    if (probe == null) {
      probe = new TimeProbe(ReadOptions.DEFAULTS);
    }
    return probe;
  }
}
