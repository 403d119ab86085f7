package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.DecimalCells;
import dev.tidetable.internal.format.cells.DecimalMark;
import dev.tidetable.internal.format.cells.NumberArray;
import dev.tidetable.internal.format.cells.NumberScanner;
import dev.tidetable.internal.format.cells.Rounding;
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
  record Tools(
      NumberScanner numbers,
      NumberArray array,
      DayClues clues,
      TextCache texts,
      CsvLayout layout) {}

  private static final String AS_TEXT = "; read the column as text with --schema";
  private static final String AS_DECIMAL = "; read the column as decimal with --schema";

  private final Field field;
  private final Tools tools;
  private final boolean verbatim;
  private final boolean addsAtOnce;
  private final boolean spellsNumbers;
  private @Nullable TimeParser times;
  private ColumnType type;
  private ColumnBuilder cells;
  private boolean beyondDoubles;
  private boolean hasText;
  private boolean rounded;

  /** How many decimals or arrays are kept. Their builder checks them, so they go there at once. */
  private int kept;

  private boolean missing;
  private boolean widens;
  private long bits;
  private @Nullable String text;

  CellReader(Field field, Tools tools, int expectedRows) {
    this.field = field;
    this.tools = tools;
    this.verbatim = field.name().equals(Timetable.KEY) && !tools.layout().dialect().padded();
    this.spellsNumbers = field.spellsNumbers();
    this.beyondDoubles = field.beyondDoubles();
    this.type = field.type() == null ? ColumnType.TEXT : field.type();
    this.addsAtOnce = type.kind() == ColumnType.Kind.DECIMAL || type == ColumnType.DOUBLE_ARRAY;
    this.cells = new ColumnBuilder(type, expectedRows);
  }

  Field field() {
    return field;
  }

  /** Whether the column has no type yet, but now a value to tell it by. */
  boolean needsType() {
    return field.type() == null && hasText;
  }

  /** The field for the next chunk, so that where chunks end changes no row's fate. */
  Field fieldAfter() {
    Field after = field.type() == null ? field : field.withType(type);
    return beyondDoubles && type == ColumnType.LONG ? after.withBeyondDoubles() : after;
  }

  /** Whether a number has lost digits, which another type would keep. */
  boolean hasRounded() {
    return rounded && field.allowed().size() > 1;
  }

  /** Reads a cell, or throws why it does not fit. */
  void read(char[] chars, int start, int end, boolean quoted) {
    int from = start;
    int to = end;
    if (type != ColumnType.TEXT || !(quoted || verbatim) || spellsNumbers) {
      from = Words.afterSpaces(chars, from, to);
      to = Words.beforeSpaces(chars, from, to);
    }
    missing = from == to;
    widens = false;
    if (type == ColumnType.TEXT && !spellsNumbers) {
      text = missing && !quoted ? null : readText(chars, from, to);
    } else if (missing) {
      text = null;
    } else {
      switch (type.kind()) {
        case LONG, DOUBLE -> readNumber(chars, from, to);
        case DECIMAL -> readDecimal(chars, from, to);
        case TEXT -> text = readDigits(chars, from, to);
        case BOOLEAN -> readBoolean(chars, from, to);
        case TIME -> readTime(chars, from, to);
        case DOUBLE_ARRAY -> readArray(new String(chars, from, to - from));
      }
    }
  }

  /** Adds the cell last read. */
  void keep() {
    if (type == ColumnType.TEXT) {
      hasText |= text != null;
      cells.addText(text);
    } else if (addsAtOnce) {
      if (missing) {
        keptCells().addMissing();
      }
      kept++;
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
    return (addsAtOnce ? keptCells() : cells).build();
  }

  private ColumnBuilder keptCells() {
    cells.truncate(kept);
    return cells;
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
        || (kind == NumberScanner.Kind.PADDED && (field.declared() || type == ColumnType.DOUBLE))) {
      readWhole(numbers.whole());
    } else if (kind == NumberScanner.Kind.DOUBLE) {
      double value = numbers.value();
      readDouble(value);
      if (numbers.mayBeRounded() && !rounded) {
        String cell = new String(chars, from, to - from);
        rounded = Rounding.changes(numbers.plain(cell, field.mark()), value);
        if (rounded && type == ColumnType.LONG && !widens) {
          rounded = false;
          throw notWhole(cell);
        }
      }
    } else {
      String cell = new String(chars, from, to - from);
      boolean huge = kind == NumberScanner.Kind.HUGE && type == ColumnType.DOUBLE;
      if (huge && Rounding.isDouble(numbers.plain(cell, field.mark()))) {
        readDouble(Double.parseDouble(numbers.plain(cell, field.mark())));
      } else {
        readNoNumber(kind, cell);
      }
    }
  }

  /** A number as Java spells it, or null for a missing one. */
  private @Nullable String readDigits(char[] chars, int from, int to) {
    String cell = new String(chars, from, to - from);
    // Text that starts with a sign is written with a guard.
    cell = type == ColumnType.TEXT ? Formulas.unguard(cell) : cell;
    NumberScanner.Kind kind = tools.numbers().scan(cell, field.mark());
    if (kind == NumberScanner.Kind.NONE || kind == NumberScanner.Kind.DOUBTFUL) {
      readNoNumber(kind, cell);
      return null;
    }
    return tools.numbers().plain(cell, field.mark());
  }

  private void readDecimal(char[] chars, int from, int to) {
    String digits = readDigits(chars, from, to);
    if (digits != null) {
      DecimalCells.add(keptCells(), digits.toCharArray(), 0, digits.length());
    }
  }

  private void readArray(String cell) {
    NumberArray.Kind kind = tools.array().read(cell);
    if (kind != NumberArray.Kind.NONE) {
      tools.array().addTo(keptCells());
      rounded |= kind == NumberArray.Kind.ROUNDED;
    } else if (Words.isMissing(cell)) {
      missing = true;
    } else {
      throw new TidetableException(Grid.quoted(cell) + " is not an array of numbers" + AS_TEXT);
    }
  }

  private void readNoNumber(NumberScanner.Kind kind, String cell) {
    missing = Words.isMissing(cell);
    if (!missing) {
      throw new TidetableException(Grid.quoted(cell) + whyNoNumber(kind, cell));
    }
  }

  private String whyNoNumber(NumberScanner.Kind kind, String cell) {

    return switch (kind) {
      case PADDED -> " would lose its zeros in a column of numbers" + AS_TEXT;
      case HUGE -> " has more digits than this column can keep" + AS_DECIMAL + ", or as text";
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
          "the whole number " + value + " would change in a column of doubles" + AS_DECIMAL);
    }
  }

  private void readDouble(double value) {
    if (type == ColumnType.DOUBLE || (field.mayWiden() && !beyondDoubles)) {
      widens = type == ColumnType.LONG;
      bits = Double.doubleToRawLongBits(value);
    } else if (value == Math.rint(value) && Math.abs(value) < 0x1p53) {
      bits = (long) value;
    } else {
      throw notWhole(Double.toString(value));
    }
  }

  private TidetableException notWhole(String number) {
    String why = field.mayWiden() ? ", some of them too large for doubles" + AS_DECIMAL : "";
    return new TidetableException(number + " does not fit a column of whole numbers" + why);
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
