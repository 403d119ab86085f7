package dev.tidetable.table;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.internal.text.Powers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Which numbers a type of decimals holds. Only {@link #nearest} rounds. */
final class Decimals {
  private static final MathContext DIGITS =
      new MathContext(ColumnType.MAX_DIGITS, RoundingMode.HALF_EVEN);

  /** Room for 38 digits of the least double, which is near 5e-324. */
  private static final int FINEST_SCALE = 400;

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
    if (wholeDigits + scale <= precision
        && (value.scale() <= scale || value.stripTrailingZeros().scale() <= scale)) {
      return value.setScale(scale);
    }
    if (type != ColumnType.DECIMAL) {
      throw overflow(value, type.toString());
    }
    if (Double.isInfinite(value.doubleValue())) {
      throw overflow(value.round(DIGITS).stripTrailingZeros(), "a decimal, which ends at 1.8e308");
    }
    BigDecimal significant = value.stripTrailingZeros();
    if (significant.precision() > precision || significant.scale() > FINEST_SCALE) {
      throw overflow(value, "38 digits");
    }
    return significant.setScale(Math.max(0, significant.scale()));
  }

  /** See {@link DecimalColumn#nearest}. */
  static BigDecimal nearest(BigDecimal value) {
    // Rounding 1e-999999999 would take a power of ten of as many digits.
    if ((long) value.scale() - value.precision() > FINEST_SCALE) {
      return BigDecimal.ZERO;
    }
    return fit(
        ColumnType.DECIMAL,
        value.scale() - FINEST_SCALE > Math.max(0, value.precision() - ColumnType.MAX_DIGITS)
            ? value.setScale(FINEST_SCALE, RoundingMode.HALF_EVEN)
            : value.round(DIGITS));
  }

  private static TidetableException overflow(BigDecimal value, String room) {
    boolean plain = Math.abs((long) value.scale()) <= 2 * ColumnType.MAX_DIGITS;
    return new TidetableException(
        (plain ? value.toPlainString() : value.toString()) + " does not fit in " + room,
        new ArithmeticException("decimal overflow"));
  }
}
