package dev.tidetable.internal.builtin;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.table.Column;
import dev.tidetable.table.PrimitiveColumn;
import java.math.BigDecimal;

/**
 * The count, sum and spread of finite values, taken in one pass. Each value changes them alike in
 * whatever column it comes, so they depend neither on where rows are cut nor on the column's type.
 *
 * @param origin the first value, from which the others are measured so that an offset costs no
 *     digits
 * @param sum of the values times the range's {@code sumScale}
 * @param squares of the distances from the origin times the range's {@code scale}
 */
public record Moments(
    long count, Range range, double origin, DoubleDouble sum, DoubleDouble squares) {
  static final Moments NONE = new Moments(0, Range.TINY, 0, DoubleDouble.ZERO, DoubleDouble.ZERO);

  /** How large the values get, with powers of two by which no total overflows or vanishes. */
  public enum Range {
    TINY(0x1p-400, 0x1p700, 1),
    USUAL(0x1p400, 1, 1),
    HUGE(Double.MAX_VALUE, 0x1p-600, 0x1p-100);

    private final double limit;
    private final double scale;
    // Milder, since small values count again when large ones cancel.
    private final double sumScale;

    Range(double limit, double scale, double sumScale) {
      this.limit = limit;
      this.scale = scale;
      this.sumScale = sumScale;
    }

    private static Range of(double size) {
      return size <= TINY.limit ? TINY : size <= USUAL.limit ? USUAL : HUGE;
    }
  }

  /** The standard deviation divides by one less than the count. */
  record Statistics(double mean, double std, double rms) {}

  /** With the finite cells of {@link Numbers#exact}, which {@code numbers} has rounded. */
  Moments plus(Column cells, PrimitiveColumn numbers) {
    if (count > 0) {
      return plus(cells, numbers, 0);
    }
    for (int row = 0; row < numbers.size(); row++) {
      double first = Numbers.at(numbers, row);
      if (Double.isFinite(first)) {
        return new Moments(0, Range.of(Math.abs(first)), first, sum, squares)
            .plus(cells, numbers, row);
      }
    }
    return this;
  }

  private Moments plus(Column cells, PrimitiveColumn numbers, int from) {
    double limit = range.limit;
    double scale = range.scale;
    double sumScale = range.sumScale;
    double shift = -origin * scale;
    long n = count;
    double sumHi = sum.hi();
    double sumLo = sum.lo();
    double squaresHi = squares.hi();
    double squaresLo = squares.lo();
    int row = from;
    for (; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (!(Math.abs(value) <= limit)) {
        if (Double.isFinite(value)) {
          break;
        }
        continue;
      }
      double distance = value * scale + shift;
      double distanceLo = DoubleDouble.sumError(value * scale, shift, distance);
      double rest = Numbers.rest(cells, row, value);
      if (rest != 0) {
        sumLo += rest * sumScale;
        double nearer = distance + rest * scale;
        distanceLo += DoubleDouble.sumError(distance, rest * scale, nearer);
        distance = nearer;
      }
      double nextSum = sumHi + value * sumScale;
      sumLo += DoubleDouble.sumError(sumHi, value * sumScale, nextSum);
      sumHi = nextSum;
      double square = distance * distance;
      double nextSquares = squaresHi + square;
      squaresLo +=
          DoubleDouble.sumError(squaresHi, square, nextSquares)
              + (DoubleDouble.productError(distance, distance, square) + 2 * distance * distanceLo);
      squaresHi = nextSquares;
      n++;
    }
    Moments next =
        new Moments(
            n,
            range,
            origin,
            new DoubleDouble(sumHi, sumLo),
            new DoubleDouble(squaresHi, squaresLo));
    return row == numbers.size()
        ? next
        : next.in(Range.of(Math.abs(Numbers.at(numbers, row)))).plus(cells, numbers, row);
  }

  /** Of the values of both. */
  Moments merge(Moments other) {
    if (count == 0 || other.count == 0) {
      return count == 0 ? other : this;
    }
    Range wider = range.limit >= other.range.limit ? range : other.range;
    Moments a = in(wider);
    Moments b = other.in(wider);
    // Each distance d of the other becomes d + step, and (d + step)^2 = d^2 + step * (2d + step).
    DoubleDouble step = DoubleDouble.sum(b.origin * wider.scale, -origin * wider.scale);
    DoubleDouble gain = step.times(b.distances().scaled(2).plus(step.times(b.n())));
    return new Moments(
        count + b.count, wider, origin, a.sum.plus(b.sum), a.squares.plus(b.squares).plus(gain));
  }

  /** The sum, which is infinite if no double holds it. */
  double total() {
    return sum.value() / range.sumScale;
  }

  /** The {@link #total} as the digits that it is printed with, however large. */
  BigDecimal decimalTotal() {
    return Double.isFinite(total())
        ? Digits.of(total())
        : Digits.of(sum.value()).multiply(new BigDecimal(1 / range.sumScale));
  }

  /** With no values each is NaN. */
  Statistics statistics() {
    double mean = sum.dividedBy(n()).value() / range.sumScale;
    double scaledMean = mean * range.scale;
    DoubleDouble distances = distances();
    // This is n^2 times the variance, so that all the cancelling comes before any division.
    double spread = Math.max(0, squares.times(n()).minus(distances.times(distances)).value());
    double n = (double) count;
    return new Statistics(
        mean,
        count == 1 ? 0 : Math.sqrt(spread / (n * (n - 1))) / range.scale,
        Math.sqrt(scaledMean * scaledMean + spread / (n * n)) / range.scale);
  }

  /** The sum of what {@link #squares} has the squares of. */
  private DoubleDouble distances() {
    return sum.scaled(range.scale / range.sumScale)
        .minus(n().times(DoubleDouble.of(origin * range.scale)));
  }

  private DoubleDouble n() {
    return DoubleDouble.of((double) count);
  }

  private Moments in(Range wider) {
    if (wider == range) {
      return this;
    }
    double factor = wider.scale / range.scale;
    return new Moments(
        count,
        wider,
        origin,
        sum.scaled(wider.sumScale / range.sumScale),
        squares.scaled(factor).scaled(factor));
  }
}
