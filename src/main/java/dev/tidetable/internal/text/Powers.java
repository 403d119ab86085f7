package dev.tidetable.internal.text;

/** The powers of ten that a long holds. */
public final class Powers {
  private static final long[] OF_TEN = new long[19];

  static {
    OF_TEN[0] = 1;
    for (int i = 1; i < OF_TEN.length; i++) {
      OF_TEN[i] = OF_TEN[i - 1] * 10;
    }
  }

  private Powers() {}

  /** Ten to an exponent from 0 to 18. */
  public static long ofTen(int exponent) {
    return OF_TEN[exponent];
  }
}
