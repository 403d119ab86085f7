package dev.tidetable.internal.text;

import java.math.BigDecimal;

/** Between doubles and decimal digits. */
public final class Digits {
  /** Any number of this many digits fits a long. */
  public static final int IN_A_LONG = 18;

  private Digits() {}

  /** A finite double as the fewest digits that give it back; a whole one as the long that it is. */
  public static BigDecimal of(double value) {
    return value == Math.rint(value) && Math.abs(value) < 0x1p63
        ? BigDecimal.valueOf((long) value)
        : BigDecimal.valueOf(value).stripTrailingZeros();
  }

  /** The double that is nearest to {@code unscaled} with {@code scale} digits after the point. */
  public static double toDouble(long unscaled, int scale) {
    // Both are exact as doubles, so the division is the only rounding.
    return scale <= IN_A_LONG && unscaled > -(1L << 53) && unscaled < 1L << 53
        ? (double) unscaled / (double) Powers.ofTen(scale)
        : BigDecimal.valueOf(unscaled, scale).doubleValue();
  }
}
