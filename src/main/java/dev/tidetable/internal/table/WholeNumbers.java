package dev.tidetable.internal.table;

import dev.tidetable.table.Column;
import dev.tidetable.table.LongColumn;

/**
 * Whole numbers past 2^53 in calculations on doubles. Each is its nearest double and a rest, which
 * is 0 for any number that a double holds.
 */
public final class WholeNumbers {
  private static final double PAST_LONGS = 0x1p63;

  private WholeNumbers() {}

  /** What the nearest double lacks. */
  public static double rest(long value) {
    return (double) (value - wrapped((double) value));
  }

  /** The rest of a cell that has a value. That of a double is 0. */
  public static double rest(Column numbers, int row) {
    return numbers instanceof LongColumn longs ? rest(longs.bits(row)) : 0;
  }

  /** Whether a double and its rest make a whole number of 64 bits. */
  public static boolean isLong(double nearest, double rest) {
    return nearest == Math.rint(nearest)
        && nearest >= -PAST_LONGS
        && (nearest < PAST_LONGS || (nearest == PAST_LONGS && rest < 0));
  }

  /** The number that {@link #isLong} found. */
  public static long toLong(double nearest, double rest) {
    return wrapped(nearest) + (long) rest;
  }

  /** A division that does not round a large dividend first. */
  public static double quotient(long dividend, long divisor) {
    if (rest(dividend) == 0 || divisor == 0) {
      return (double) dividend / (double) divisor;
    }
    long whole = dividend / divisor;
    return (double) whole + (rest(whole) + (double) (dividend % divisor) / (double) divisor);
  }

  // The greatest longs round to 2^63, where a cast would stop one short.
  private static long wrapped(double whole) {
    return whole == PAST_LONGS ? Long.MIN_VALUE : (long) whole;
  }
}
