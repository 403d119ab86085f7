package dev.tidetable.internal.builtin;

import dev.tidetable.table.Column;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;

/**
 * Statistics of a column's finite values. With none, a double is NaN and a cell is missing. A cell
 * has the column's own type, so whole numbers stay exact.
 */
public final class Summary {
  private final PrimitiveColumn numbers;
  private final Sum sum = new Sum(Sum.ZERO);
  private int count;
  private int first = -1;
  private int last = -1;
  private int least = -1;
  private int greatest = -1;
  private double squaredDeviations;

  /** Reads the column twice: for the mean, and for the deviations from it. */
  public Summary(PrimitiveColumn numbers) {
    this.numbers = numbers;
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (Double.isFinite(value)) {
        sum.add(value);
        last = row;
        first = count == 0 ? row : first;
        least = count == 0 || isBelow(row, least) ? row : least;
        greatest = count == 0 || isBelow(greatest, row) ? row : greatest;
        count++;
      }
    }
    double mean = mean();
    double residue = 0;
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (Double.isFinite(value)) {
        residue += value - mean;
        squaredDeviations += (value - mean) * (value - mean);
      }
    }
    // The residue is what rounding the mean left over.
    squaredDeviations = Math.max(0, squaredDeviations - residue * residue / count);
  }

  /** The mean of the rows that have both a value and a weight; NaN if the weights sum to 0. */
  public static double weightedMean(PrimitiveColumn numbers, PrimitiveColumn weights) {
    Sum products = new Sum(Sum.ZERO);
    Sum total = new Sum(Sum.ZERO);
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      double weight = Numbers.at(weights, row);
      if (Double.isFinite(value) && Double.isFinite(weight)) {
        products.add(value * weight);
        total.add(weight);
      }
    }
    return total.value() == 0 ? Double.NaN : products.value() / total.value();
  }

  /** The number of values. */
  public int count() {
    return count;
  }

  /** Their sum. One of whole numbers that does not fit in 64 bits is an error. */
  public Column sum() {
    if (count == 0) {
      return cell(-1);
    }
    return numbers instanceof LongColumn longs
        ? LongColumn.of(longs.cumsum(0).lastOr(0))
        : DoubleColumn.of(sum.value());
  }

  /** Their mean. */
  public double mean() {
    return sum.value() / count;
  }

  /** Their standard deviation, dividing by one less than the count. */
  public double std() {
    return count == 1 ? 0 : Math.sqrt(squaredDeviations / (count - 1));
  }

  /** Their root mean square. */
  public double rms() {
    return Math.sqrt(mean() * mean() + squaredDeviations / count);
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
    return numbers instanceof LongColumn
        ? numbers.bits(row) < numbers.bits(other)
        : Numbers.at(numbers, row) < Numbers.at(numbers, other);
  }

  private Column cell(int row) {
    return row < 0 ? Column.repeat(numbers.type(), null, 1) : numbers.take(new int[] {row});
  }
}
