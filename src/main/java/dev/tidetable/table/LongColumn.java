package dev.tidetable.table;

import dev.tidetable.internal.table.Kernels;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A column of whole numbers. */
public final class LongColumn extends PrimitiveColumn implements NumberColumn {
  LongColumn(long[] cells, boolean @Nullable [] missing, int offset, int size) {
    super(cells, missing, offset, size);
  }

  /** A column of these values, none missing. */
  public static LongColumn of(long... values) {
    return new LongColumn(values.clone(), null, 0, values.length);
  }

  /** The value in a row, which must not be missing. */
  public long getLong(int row) {
    return present(row);
  }

  /**
   * The running sum, from {@code start}. A missing cell stays missing, and an overflow is an error.
   */
  public LongColumn cumsum(long start) {
    long[] sums = new long[size];
    long sum = start;
    for (int row = 0; row < size; row++) {
      if (!isMissing(row)) {
        try {
          sum = Math.addExact(sum, bits(row));
        } catch (ArithmeticException e) {
          throw new TidetableException(
              "the sum " + sum + " + " + bits(row) + " does not fit in 64 bits", e);
        }
        sums[row] = sum;
      }
    }
    return new LongColumn(
        sums, missing == null ? null : Arrays.copyOfRange(missing, offset, offset + size), 0, size);
  }

  /** The last value that is not missing, or {@code otherwise}. */
  public long lastOr(long otherwise) {
    int row = lastPresent();
    return row < 0 ? otherwise : bits(row);
  }

  /**
   * The values that are not missing. A stream's {@code sum()} and {@code average()} wrap around
   * past 64 bits; those of this class do not.
   */
  public LongStream stream() {
    return IntStream.range(0, size).filter(row -> !isMissing(row)).mapToLong(this::bits);
  }

  @Override
  public int count() {
    return (int) stream().count();
  }

  /** The sum, or 0 if there is no value. One that does not fit in 64 bits is an error. */
  public long sum() {
    try {
      return toDecimals().sum().longValueExact();
    } catch (ArithmeticException e) {
      throw NumberColumns.pastLongs(e);
    }
  }

  @Override
  public double mean() {
    return toDecimals().mean();
  }

  @Override
  public double std() {
    return toDecimals().std();
  }

  /** The least value. There must be one. */
  public long min() {
    return stream().min().orElseThrow(NumberColumns::noValue);
  }

  /** The greatest value. There must be one. */
  public long max() {
    return stream().max().orElseThrow(NumberColumns::noValue);
  }

  /** Each cell plus the other column's. */
  public LongColumn plus(LongColumn other) {
    return (LongColumn) NumberColumns.plus(this, other);
  }

  /** Each cell plus the other column's. */
  public DoubleColumn plus(DoubleColumn other) {
    return (DoubleColumn) NumberColumns.plus(this, other);
  }

  /** Each cell plus the other column's. */
  public DecimalColumn plus(DecimalColumn other) {
    return (DecimalColumn) NumberColumns.plus(this, other);
  }

  /** Each cell plus a whole number. */
  public LongColumn plus(long number) {
    return plus((LongColumn) NumberColumns.repeat(number, size));
  }

  /** Each cell plus a double. */
  public DoubleColumn plus(double number) {
    return plus((DoubleColumn) NumberColumns.repeat(number, size));
  }

  /** Each cell plus a decimal. */
  public DecimalColumn plus(BigDecimal number) {
    return toDecimals().plus(number);
  }

  /** Each cell minus the other column's. */
  public LongColumn minus(LongColumn other) {
    return (LongColumn) NumberColumns.minus(this, other);
  }

  /** Each cell minus the other column's. */
  public DoubleColumn minus(DoubleColumn other) {
    return (DoubleColumn) NumberColumns.minus(this, other);
  }

  /** Each cell minus the other column's. */
  public DecimalColumn minus(DecimalColumn other) {
    return (DecimalColumn) NumberColumns.minus(this, other);
  }

  /** Each cell minus a whole number. */
  public LongColumn minus(long number) {
    return minus((LongColumn) NumberColumns.repeat(number, size));
  }

  /** Each cell minus a double. */
  public DoubleColumn minus(double number) {
    return minus((DoubleColumn) NumberColumns.repeat(number, size));
  }

  /** Each cell minus a decimal. */
  public DecimalColumn minus(BigDecimal number) {
    return toDecimals().minus(number);
  }

  /** Each cell times the other column's. */
  public LongColumn times(LongColumn other) {
    return (LongColumn) NumberColumns.times(this, other);
  }

  /** Each cell times the other column's. */
  public DoubleColumn times(DoubleColumn other) {
    return (DoubleColumn) NumberColumns.times(this, other);
  }

  /** Each cell times the other column's. */
  public DecimalColumn times(DecimalColumn other) {
    return (DecimalColumn) NumberColumns.times(this, other);
  }

  /** Each cell times a whole number. */
  public LongColumn times(long number) {
    return times((LongColumn) NumberColumns.repeat(number, size));
  }

  /** Each cell times a double. */
  public DoubleColumn times(double number) {
    return times((DoubleColumn) NumberColumns.repeat(number, size));
  }

  /** Each cell times a decimal. */
  public DecimalColumn times(BigDecimal number) {
    return toDecimals().times(number);
  }

  /** Each cell without its sign. */
  public LongColumn abs() {
    return (LongColumn) NumberColumns.abs(this);
  }

  /** Applies {@code operation} to each value. A missing cell stays missing. */
  public LongColumn map(LongUnaryOperator operation) {
    return Kernels.longs(this, this, (value, same) -> operation.applyAsLong(value));
  }

  @Override
  public ColumnType type() {
    return ColumnType.LONG;
  }

  @Override
  public @Nullable Long get(int row) {
    return isMissing(row) ? null : bits(row);
  }

  @Override
  public LongColumn slice(int from, int to) {
    return (LongColumn) view(from, to);
  }

  @Override
  public LongColumn take(int[] rows) {
    return (LongColumn) copy(rows);
  }
}
