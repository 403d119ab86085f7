package dev.tidetable.table;

import dev.tidetable.internal.table.Kernels;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column of floating-point numbers. A missing cell is not the same as NaN. */
public final class DoubleColumn extends PrimitiveColumn implements NumberColumn {
  DoubleColumn(long[] cells, boolean @Nullable [] missing, int offset, int size) {
    super(cells, missing, offset, size);
  }

  /** A column of these values, none missing. */
  public static DoubleColumn of(double... values) {
    long[] cells = new long[values.length];
    for (int row = 0; row < values.length; row++) {
      cells[row] = Double.doubleToRawLongBits(values[row]);
    }
    return new DoubleColumn(cells, null, 0, cells.length);
  }

  /** The value in a row, or NaN where it is missing. */
  public double getDouble(int row) {
    return isMissing(row) ? Double.NaN : Double.longBitsToDouble(bits(row));
  }

  /** Applies {@code operation} to each value. A missing cell stays missing. */
  public DoubleColumn map(DoubleUnaryOperator operation) {
    return (DoubleColumn) Kernels.reals(this, this, row -> operation.applyAsDouble(getDouble(row)));
  }

  /**
   * The running sum, from {@code start}. A cell that is missing or not finite adds nothing and
   * gives a missing one.
   */
  public DoubleColumn cumsum(double start) {
    ColumnBuilder sums = new ColumnBuilder(ColumnType.DOUBLE, size);
    double sum = start;
    for (int row = 0; row < size; row++) {
      double value = getDouble(row);
      if (Double.isFinite(value)) {
        sum += value;
        sums.addDouble(sum);
      } else {
        sums.addMissing();
      }
    }
    return (DoubleColumn) sums.build();
  }

  /** The last value that is not missing, or {@code otherwise}. */
  public double lastOr(double otherwise) {
    int row = lastPresent();
    return row < 0 ? otherwise : getDouble(row);
  }

  /** The values that are not missing. */
  public DoubleStream stream() {
    return IntStream.range(0, size).filter(row -> !isMissing(row)).mapToDouble(this::getDouble);
  }

  /** A copy of the values, with NaN for missing ones. */
  public double[] toArray() {
    double[] values = new double[size];
    for (int row = 0; row < size; row++) {
      values[row] = getDouble(row);
    }
    return values;
  }

  @Override
  public int count() {
    return (int) finite().count();
  }

  /** The sum of the finite values, or 0 if there is none. */
  public double sum() {
    return finite().sum();
  }

  @Override
  public double mean() {
    return finite().average().orElse(Double.NaN);
  }

  @Override
  public double std() {
    // Differences from one of the values are all 0 if the values are equal; their mean may not be.
    double first = finite().findFirst().orElse(Double.NaN);
    double mean = finite().map(value -> value - first).average().orElse(Double.NaN);
    double squares = finite().map(value -> value - first - mean).map(off -> off * off).sum();
    return Double.isNaN(first) ? first : Math.sqrt(squares / Math.max(1, count() - 1));
  }

  /** The least finite value, or NaN if there is none. */
  public double min() {
    return finite().min().orElse(Double.NaN);
  }

  /** The greatest finite value, or NaN if there is none. */
  public double max() {
    return finite().max().orElse(Double.NaN);
  }

  /** Each cell plus the other column's. */
  public DoubleColumn plus(NumberColumn other) {
    return (DoubleColumn) NumberColumns.plus(this, other);
  }

  /** Each cell plus a number. */
  public DoubleColumn plus(Number number) {
    return plus(NumberColumns.repeat(number, size));
  }

  /** Each cell minus the other column's. */
  public DoubleColumn minus(NumberColumn other) {
    return (DoubleColumn) NumberColumns.minus(this, other);
  }

  /** Each cell minus a number. */
  public DoubleColumn minus(Number number) {
    return minus(NumberColumns.repeat(number, size));
  }

  /** Each cell times the other column's. */
  public DoubleColumn times(NumberColumn other) {
    return (DoubleColumn) NumberColumns.times(this, other);
  }

  /** Each cell times a number. */
  public DoubleColumn times(Number number) {
    return times(NumberColumns.repeat(number, size));
  }

  /** Each cell without its sign. */
  public DoubleColumn abs() {
    return (DoubleColumn) NumberColumns.abs(this);
  }

  @Override
  public ColumnType type() {
    return ColumnType.DOUBLE;
  }

  @Override
  public @Nullable Double get(int row) {
    return isMissing(row) ? null : getDouble(row);
  }

  @Override
  public DoubleColumn slice(int from, int to) {
    return (DoubleColumn) view(from, to);
  }

  @Override
  public DoubleColumn take(int[] rows) {
    return (DoubleColumn) copy(rows);
  }

  private DoubleStream finite() {
    return stream().filter(Double::isFinite);
  }
}
