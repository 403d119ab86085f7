package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.DecimalMark;
import dev.tidetable.internal.format.cells.NumberScanner;
import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.time.DayClues;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.io.TextCache;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import org.jspecify.annotations.Nullable;

/**
 * Collects the cells of one column in one chunk. A cell is first read and then kept, so that a bad
 * row leaves no trace.
 */
final class CellReader {
  /** What the readers of one chunk share. */
  record Tools(NumberScanner numbers, DayClues clues, TextCache texts, CsvLayout layout) {}

  private final Field field;
  private final Tools tools;
  private final boolean verbatim;
  private @Nullable TimeParser times;
  private ColumnType type;
  private ColumnBuilder cells;
  private boolean beyondDoubles;
  private boolean hasText;

  private boolean missing;
  private boolean widens;
  private long bits;
  private @Nullable String text;

  CellReader(Field field, Tools tools, int expectedRows) {
    this.field = field;
    this.tools = tools;
    this.verbatim = field.name().equals(Timetable.KEY) && !tools.layout().dialect().padded();
    this.type = field.type() == null ? ColumnType.TEXT : field.type();
    this.cells = new ColumnBuilder(type, expectedRows);
  }

  Field field() {
    return field;
  }

  /** Whether the column has no type yet, but now a value to tell it by. */
  boolean needsType() {
    return field.type() == null && hasText;
  }

  /** Reads a cell, or throws why it does not fit. */
  void read(char[] chars, int start, int end, boolean quoted) {
    int from = start;
    int to = end;
    if (type != ColumnType.TEXT || !(quoted || verbatim)) {
      from = Words.afterSpaces(chars, from, to);
      to = Words.beforeSpaces(chars, from, to);
    }
    missing = from == to;
    widens = false;
    if (type == ColumnType.TEXT) {
      text = missing && !quoted ? null : readText(chars, from, to);
    } else if (missing) {
      bits = 0;
    } else if (type.isNumber()) {
      readNumber(chars, from, to);
    } else if (type == ColumnType.BOOLEAN) {
      readBoolean(chars, from, to);
    } else {
      readTime(chars, from, to);
    }
  }

  /** Adds the cell last read. */
  void keep() {
    if (type == ColumnType.TEXT) {
      hasText |= text != null;
      cells.addText(text);
    } else if (missing) {
      cells.addMissing();
    } else {
      if (widens) {
        type = ColumnType.DOUBLE;
        cells = new ColumnBuilder(type, cells.size()).addAll(cells.build());
      }
      beyondDoubles |= type == ColumnType.LONG && !fitsDouble(bits);
      cells.addBits(bits);
    }
  }

  Column build() {
    return cells.build();
  }

  private static boolean fitsDouble(long whole) {
    return whole == (int) whole || ColumnBuilder.fitsDouble(whole);
  }

  private String readText(char[] chars, int from, int to) {
    String cell = tools.texts().of(chars, from, to - from);
    if (Words.isUndecodable(cell)) {
      throw new TidetableException(
          Words.undecodable(tools.layout().request().options().encoding()));
    }
    return from < to && chars[from] == '\'' ? Formulas.unguard(cell) : cell;
  }

  private void readNumber(char[] chars, int from, int to) {
    NumberScanner numbers = tools.numbers();
    NumberScanner.Kind kind = numbers.scan(chars, from, to, field.mark());
    if (kind == NumberScanner.Kind.WHOLE
        || (kind == NumberScanner.Kind.PADDED
            && (field.declared() || field.type() == ColumnType.DOUBLE))) {
      readWhole(numbers.whole());
    } else if (kind == NumberScanner.Kind.DOUBLE) {
      readDouble(numbers.value());
    } else {
      String cell = new String(chars, from, to - from);
      missing = Words.isMissing(cell);
      if (!missing) {
        throw new TidetableException(Grid.quoted(cell) + whyNoNumber(kind, cell));
      }
    }
  }

  private String whyNoNumber(NumberScanner.Kind kind, String cell) {
    String asText = "; read the column as text with --schema";
    return switch (kind) {
      case PADDED -> " would lose its zeros in a column of numbers" + asText;
      case HUGE -> " has more digits than a number can keep" + asText;
      case DOUBTFUL ->
          " could have a decimal mark or a thousands separator; name the file's decimal mark with"
              + " --decimal . or --decimal ,";
      default ->
          tools.numbers().scan(cell, DecimalMark.UNKNOWN) == NumberScanner.Kind.NONE
              ? " is not a number"
              : " is not a number with this column's decimal mark; see --decimal";
    };
  }

  private void readWhole(long value) {
    if (type == ColumnType.LONG) {
      bits = value;
    } else if (fitsDouble(value)) {
      bits = Double.doubleToRawLongBits((double) value);
    } else {
      throw new TidetableException(
          "the whole number " + value + " would change in a column of doubles");
    }
  }

  private void readDouble(double value) {
    if (type == ColumnType.DOUBLE || (field.mayWiden() && !beyondDoubles)) {
      widens = type == ColumnType.LONG;
      bits = Double.doubleToRawLongBits(value);
    } else if (value == Math.rint(value) && Math.abs(value) < 0x1p53) {
      bits = (long) value;
    } else {
      String why = field.mayWiden() ? ", some of them too large for doubles" : "";
      throw new TidetableException(value + " does not fit a column of whole numbers" + why);
    }
  }

  private void readBoolean(char[] chars, int from, int to) {
    String cell = tools.texts().of(chars, from, to - from);
    bits = cell.equalsIgnoreCase("true") || (field.declared() && cell.equals("1")) ? 1 : 0;
    if (bits == 0 && !cell.equalsIgnoreCase("false") && !(field.declared() && cell.equals("0"))) {
      missing = Words.isMissing(cell);
      if (!missing) {
        throw new TidetableException(Grid.quoted(cell) + " is not true or false");
      }
    }
  }

  private TimeParser times() {
    if (times == null) {
      CsvLayout layout = tools.layout();
      times =
          new TimeParser(layout.request().options(), layout.zone(), tools.clues())
              .forColumn(layout.header().get(field.position()));
    }
    return times;
  }

  private void readTime(char[] chars, int from, int to) {
    missing =
        !Character.isDigit(chars[from]) && Words.isMissing(new String(chars, from, to - from));
    if (!missing) {
      bits = times().parse(chars, from, to - from);
    }
  }
}
