package dev.tidetable.table;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column of arrays of doubles. Arrays are copied on their way in and out, so no caller can change
 * a cell. A missing cell is not the same as an empty array.
 */
public final class DoubleArrayColumn extends Column {
  final double[] @Nullable [] cells;

  DoubleArrayColumn(double[] @Nullable [] cells, int offset, int size) {
    super(offset, size);
    this.cells = cells;
  }

  /** A column of these arrays, none missing. */
  public static DoubleArrayColumn of(double[]... values) {
    return (DoubleArrayColumn) of(ColumnType.DOUBLE_ARRAY, Arrays.asList(values));
  }

  /** The array in a row, which must not be missing, as a view that cannot be changed. */
  public DoubleBuffer view(int row) {
    double[] cell = cells[index(row)];
    if (cell == null) {
      throw missingAt(row);
    }
    return DoubleBuffer.wrap(cell).asReadOnlyBuffer();
  }

  @Override
  public ColumnType type() {
    return ColumnType.DOUBLE_ARRAY;
  }

  @Override
  public boolean isMissing(int row) {
    return cells[index(row)] == null;
  }

  /** A copy of the array in a row, or null where it is missing. */
  @Override
  public double @Nullable [] get(int row) {
    double[] cell = cells[index(row)];
    return cell == null ? null : cell.clone();
  }

  @Override
  public DoubleArrayColumn slice(int from, int to) {
    Objects.checkFromToIndex(from, to, size);
    return new DoubleArrayColumn(cells, offset + from, to - from);
  }

  @Override
  public DoubleArrayColumn take(int[] rows) {
    return new DoubleArrayColumn(take(cells, rows, new double[rows.length][]), 0, rows.length);
  }
}
