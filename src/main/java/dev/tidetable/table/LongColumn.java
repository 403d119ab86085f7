package dev.tidetable.table;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A column of whole numbers. */
public final class LongColumn extends PrimitiveColumn {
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
   * past 64 bits; {@link #cumsum} does not.
   */
  public LongStream stream() {
    return IntStream.range(0, size).filter(row -> !isMissing(row)).mapToLong(this::bits);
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
