package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads numbers into a column of decimals, digit for digit. */
public final class DecimalCells {
  /** Parsing takes a time that grows with the square of the length. */
  private static final int LONGEST = 1000;

  private DecimalCells() {}

  /** Adds a number as Java spells it, or throws why it does not fit. */
  public static void add(ColumnBuilder cells, char[] text, int offset, int length) {
    BigDecimal number = parse(text, offset, length);
    if (number == null) {
      throw new TidetableException(
          Grid.quoted(new String(text, offset, length))
              + " is no decimal; make the column double with --schema");
    }
    try {
      cells.addDecimal(number);
    } catch (TidetableException e) {
      String wider = cells.type() == ColumnType.DECIMAL ? "double or text" : "a wider decimal";
      throw new TidetableException(
          e.getMessage() + "; make the column " + wider + " with --schema", e);
    }
  }

  /** Whether some column of decimals takes this finite number. */
  static boolean holds(String number) {
    // Most do at a glance, which spares a small run the loading of BigDecimal.
    if (number.length() <= ColumnType.MAX_DIGITS
        && number.indexOf('e') < 0
        && number.indexOf('E') < 0) {
      return true;
    }
    BigDecimal exact = parse(number.toCharArray(), 0, number.length());
    return exact != null
        && Math.max(0L, (long) exact.precision() - exact.scale()) + Math.max(0, exact.scale())
            <= ColumnType.MAX_DIGITS;
  }

  private static @Nullable BigDecimal parse(char[] text, int offset, int length) {
    try {
      return length > LONGEST ? null : new BigDecimal(text, offset, length);
    } catch (NumberFormatException notFinite) {
      return null;
    }
  }
}
