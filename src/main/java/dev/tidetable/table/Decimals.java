package dev.tidetable.table;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.internal.text.Powers;
import java.math.BigDecimal;

/** Which numbers a type of decimals holds. None is ever rounded. */
final class Decimals {
  private Decimals() {}

  /** Whether {@code type} holds this number as it is written. */
  static boolean holds(ColumnType type, long unscaled, int scale) {
    if (!(type instanceof ColumnType.Decimal fixed)) {
      return scale >= 0 && scale <= ColumnType.MAX_DIGITS;
    }
    if (scale != fixed.scale()) {
      return false;
    }
    if (fixed.precision() > Digits.IN_A_LONG) {
      return true;
    }
    long limit = Powers.ofTen(fixed.precision());
    return unscaled > -limit && unscaled < limit;
  }

  /** The same number with the scale that it has in a column of {@code type}. */
  static BigDecimal fit(ColumnType type, BigDecimal value) {
    long wholeDigits =
        value.signum() == 0 ? 0 : Math.max(0, (long) value.precision() - value.scale());
    int precision = ColumnType.MAX_DIGITS;
    int scale = Math.clamp(Math.min(value.scale(), precision - wholeDigits), 0, precision);
    if (type instanceof ColumnType.Decimal fixed) {
      precision = fixed.precision();
      scale = fixed.scale();
    }
    if (wholeDigits + scale > precision
        || (value.scale() > scale && value.stripTrailingZeros().scale() > scale)) {
      boolean plain = Math.abs((long) value.scale()) <= 2 * ColumnType.MAX_DIGITS;
      throw new TidetableException(
          (plain ? value.toPlainString() : value.toString())
              + " does not fit in "
              + (type == ColumnType.DECIMAL ? "38 digits" : type),
          new ArithmeticException("decimal overflow"));
    }
    return value.setScale(scale);
  }
}
