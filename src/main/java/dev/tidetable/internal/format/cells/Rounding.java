package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.ColumnType;
import java.math.BigDecimal;

/**
 * Tells a number that was printed from a double from one that a double would change: that one
 * differs from its nearest double, printed to as many digits.
 */
public final class Rounding {
  /** A double holds any number of so many digits. */
  public static final int SAFE_DIGITS = 15;

  /** Those that a double holds exactly. */
  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private Rounding() {}

  /** Whether {@code nearest} would change a number. One with an exponent is a double anyway. */
  public static boolean changes(String number, double nearest) {
    return changes(number.toCharArray(), 0, number.length(), nearest);
  }

  /** As {@link #changes(String, double)}. */
  public static boolean changes(char[] text, int offset, int length, double nearest) {
    if (length <= SAFE_DIGITS) {
      return false;
    }
    int end = offset + length;
    long digits = 0;
    int scale = 0;
    for (int at = text[offset] == '-' ? offset + 1 : offset; at < end; at++) {
      char c = text[at];
      if (c == '.') {
        scale = end - at - 1;
      } else if (c > '9') {
        return false;
      } else {
        digits = digits * 10 + (c - '0');
      }
    }
    return !isPrintedFrom(digits, scale, Math.abs(nearest))
        && differs(new BigDecimal(text, offset, length), nearest);
  }

  /** Whether a double is exactly this whole number. */
  public static boolean isDouble(String whole) {
    double nearest = Double.parseDouble(whole);
    return Double.isFinite(nearest)
        && new BigDecimal(nearest).compareTo(new BigDecimal(whole)) == 0;
  }

  /** What to tell a person of such a number in a column of doubles, or of arrays of them. */
  public static String notice(String column, ColumnType type) {
    return "column "
        + Grid.quoted(column)
        + " has numbers with more digits than its doubles hold, which are rounded; to keep them,"
        + " make it "
        + (type == ColumnType.DOUBLE_ARRAY ? ColumnType.TEXT : ColumnType.DECIMAL)
        + " with --schema";
  }

  /**
   * A quick test that most doubles pass, and no number that would change.
   *
   * @param digits all the number's digits, which may have overflowed
   */
  static boolean isPrintedFrom(long digits, int scale, double magnitude) {
    if (scale >= POWERS_OF_TEN.length) {
      return false;
    }
    double product = magnitude * POWERS_OF_TEN[scale];
    double error = Math.fma(magnitude, POWERS_OF_TEN[scale], -product);
    long whole = (long) product;
    return product < 9e18
        && Math.abs((double) (digits - whole) - (product - (double) whole) - error) < 0.499;
  }

  private static boolean differs(BigDecimal number, double nearest) {
    BigDecimal halfStep = BigDecimal.valueOf(5, number.scale() + 1);
    if (new BigDecimal(nearest).subtract(number).abs().compareTo(halfStep) <= 0) {
      return false;
    }
    // The shortest form is filled up with zeros to the point, and is not always the nearest.
    BigDecimal shortest = BigDecimal.valueOf(nearest);
    return shortest.compareTo(number) != 0 || number.scale() > Math.max(1, shortest.scale());
  }
}
