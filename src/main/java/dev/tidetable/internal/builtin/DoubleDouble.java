package dev.tidetable.internal.builtin;

/**
 * A number of about 32 digits, as the sum of two doubles. Products do without {@link Math#fma},
 * which is a thousand times slower on the virtual processors that lack the instruction.
 */
public record DoubleDouble(double hi, double lo) {
  static final DoubleDouble ZERO = of(0);

  static DoubleDouble of(double value) {
    return new DoubleDouble(value, 0);
  }

  /** {@code a + b}, exactly. */
  static DoubleDouble sum(double a, double b) {
    double sum = a + b;
    return new DoubleDouble(sum, sumError(a, b, sum));
  }

  /** What was lost when {@code a + b} was rounded to {@code sum}, with no branch to mispredict. */
  static double sumError(double a, double b, double sum) {
    double partOfB = sum - a;
    return (a - (sum - partOfB)) + (b - partOfB);
  }

  /** What was lost when {@code a * b} was rounded to {@code product}. Past 1e300 it is NaN. */
  static double productError(double a, double b, double product) {
    double highOfA = upperHalf(a);
    double highOfB = upperHalf(b);
    double lowOfA = a - highOfA;
    double lowOfB = b - highOfB;
    return ((highOfA * highOfB - product) + highOfA * lowOfB + lowOfA * highOfB) + lowOfA * lowOfB;
  }

  /** The first 26 bits, so that a product of two halves is exact. */
  private static double upperHalf(double value) {
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
  }

  DoubleDouble plus(DoubleDouble other) {
    double sum = hi + other.hi;
    return corrected(sum, sumError(hi, other.hi, sum) + (lo + other.lo));
  }

  DoubleDouble minus(DoubleDouble other) {
    return plus(other.scaled(-1));
  }

  DoubleDouble times(DoubleDouble other) {
    double product = hi * other.hi;
    return corrected(
        product, productError(hi, other.hi, product) + (hi * other.lo + lo * other.value()));
  }

  DoubleDouble dividedBy(DoubleDouble divisor) {
    double quotient = value() / divisor.value();
    return corrected(quotient, minus(divisor.times(of(quotient))).value() / divisor.value());
  }

  /** This times a power of two. */
  DoubleDouble scaled(double factor) {
    return new DoubleDouble(hi * factor, lo * factor);
  }

  /** The nearest double. */
  double value() {
    return Double.isFinite(hi) ? hi + lo : hi;
  }

  /** Near the end of the doubles' range there is no correction to be had. */
  private static DoubleDouble corrected(double rounded, double correction) {
    return Double.isFinite(correction) ? sum(rounded, correction) : of(rounded);
  }
}
