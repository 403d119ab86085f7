package dev.tidetable.table;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column of floating-point numbers. A missing cell is not the same as NaN. */
public final class DoubleColumn extends PrimitiveColumn {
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
    ColumnBuilder mapped = new ColumnBuilder(ColumnType.DOUBLE, size);
    for (int row = 0; row < size; row++) {
      if (isMissing(row)) {
        mapped.addMissing();
      } else {
        mapped.addDouble(operation.applyAsDouble(getDouble(row)));
      }
    }
    return (DoubleColumn) mapped.build();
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

  /**
   * The values that are not missing, for {@code sum()}, {@code average()}, {@code max()} and the
   * like.
   */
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
}
