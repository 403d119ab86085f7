package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TidetableException;

/**
 * Statistics of a column's finite values. With none, a double is NaN and a cell is missing. A cell
 * has the column's own type, so whole numbers and decimals stay exact.
 */
public final class Summary {
  // Between these, no sum of squares overflows or vanishes.
  private static final double SMALL = 1e-120;
  private static final double LARGE = 1e120;

  private final Column cells;
  private final PrimitiveColumn numbers;
  private final Sum sum = new Sum(Sum.ZERO);
  private long wholeSum;
  private int wraps;
  private int count;
  private int first = -1;
  private int last = -1;
  private int least = -1;
  private int greatest = -1;

  // The mean and the deviations are of the values times this power of two.
  private double scale = 1;
  private final double mean;
  private final double squaredDeviations;

  /**
   * Reads a column of {@link Numbers#exact} twice: for the mean, and for the deviations from it. A
   * sum of whole numbers that does not fit in 64 bits is an error.
   */
  public Summary(Column cells) {
    this.cells = cells;
    numbers = Numbers.rounded(cells);
    boolean whole = numbers instanceof LongColumn;
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (Double.isFinite(value)) {
        if (whole) {
          addWhole(numbers.bits(row));
        } else {
          sum.add(value);
        }
        last = row;
        first = count == 0 ? row : first;
        least = count == 0 || isBelow(row, least) ? row : least;
        greatest = count == 0 || isBelow(greatest, row) ? row : greatest;
        count++;
      }
    }
    if (wraps != 0) {
      throw new TidetableException(
          "the window's sum does not fit in 64 bits; use map first, to subtract an offset or to"
              + " multiply by 1.0",
          new ArithmeticException("long overflow"));
    }
    double size =
        count == 0 ? 0 : Math.max(-Numbers.at(numbers, least), Numbers.at(numbers, greatest));
    if (size > LARGE || (size < SMALL && size > 0)) {
      scale = Math.scalb(1.0, -Math.getExponent(size));
    }
    mean = whole ? WholeNumbers.quotient(wholeSum, count) : scaledSum() / count;
    squaredDeviations = squaredDeviations(size >= 0x1p53);
  }

  /** A sum that passes 64 bits on its way can still come back. */
  private void addWhole(long value) {
    long next = wholeSum + value;
    if (((wholeSum ^ next) & (value ^ next)) < 0) {
      wraps += Long.signum(value);
    }
    wholeSum = next;
  }

  private double scaledSum() {
    if (scale == 1) {
      return sum.value();
    }
    Sum scaled = new Sum(Sum.ZERO);
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (Double.isFinite(value)) {
        scaled.add(value * scale);
      }
    }
    return scaled.value();
  }

  private double squaredDeviations(boolean mayHaveRests) {
    double residue = 0;
    double squares = 0;
    // Rounding can put the mean of large whole numbers further from them than they are apart.
    double meanRest =
        mayHaveRests && numbers instanceof LongColumn
            ? (double) (wholeSum / count - WholeNumbers.toLong(mean, 0))
            : 0;
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (Double.isFinite(value)) {
        double deviation = value * scale - mean;
        if (mayHaveRests) {
          deviation += WholeNumbers.rest(numbers, row) - meanRest;
        }
        residue += deviation;
        squares += deviation * deviation;
      }
    }
    // The residue is what rounding the mean left over.
    return Math.max(0, squares - residue * residue / count);
  }

  /** The mean of the rows that have both a value and a weight; NaN if the weights sum to 0. */
  public static double weightedMean(PrimitiveColumn numbers, PrimitiveColumn weights) {
    Sum products = new Sum(Sum.ZERO);
    Sum total = new Sum(Sum.ZERO);
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      double weight = Numbers.at(weights, row);
      if (Double.isFinite(value) && Double.isFinite(weight)) {
        double product = value * weight;
        double rest = WholeNumbers.rest(numbers, row);
        double weightRest = WholeNumbers.rest(weights, row);
        // Past 2^53, rounding takes whole units from a product.
        boolean large = Math.abs(product) >= 0x1p53 && Double.isFinite(product);
        double lost = large ? Math.fma(value, weight, -product) : 0;
        products.add(product, lost + rest * weight + value * weightRest);
        total.add(weight, weightRest);
      }
    }
    return total.value() == 0 ? Double.NaN : products.value() / total.value();
  }

  /** The number of values. */
  public int count() {
    return count;
  }

  /** Their sum. */
  public Column sum() {
    if (cells instanceof DecimalColumn decimals) {
      return DecimalSums.total(decimals);
    }
    if (count == 0) {
      return cell(-1);
    }
    return numbers instanceof LongColumn ? LongColumn.of(wholeSum) : DoubleColumn.of(sum.value());
  }

  /** Their mean. */
  public double mean() {
    return mean / scale;
  }

  /** Their standard deviation, dividing by one less than the count. */
  public double std() {
    return count == 1 ? 0 : Math.sqrt(squaredDeviations / (count - 1)) / scale;
  }

  /** Their root mean square. */
  public double rms() {
    return Math.sqrt(mean * mean + squaredDeviations / count) / scale;
  }

  /** The least. */
  public Column min() {
    return cell(least);
  }

  /** The greatest. */
  public Column max() {
    return cell(greatest);
  }

  /** The first. */
  public Column first() {
    return cell(first);
  }

  /** The last. */
  public Column last() {
    return cell(last);
  }

  private boolean isBelow(int row, int other) {
    if (cells instanceof DecimalColumn decimals) {
      return DecimalMath.compare(decimals, row, decimals, other) < 0;
    }
    return numbers instanceof LongColumn
        ? numbers.bits(row) < numbers.bits(other)
        : Numbers.at(numbers, row) < Numbers.at(numbers, other);
  }

  private Column cell(int row) {
    return row < 0 ? Column.repeat(cells.type(), null, 1) : cells.take(new int[] {row});
  }
}
