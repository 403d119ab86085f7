package dev.tidetable.table;

import java.nio.LongBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column whose cells are 64 bits each, so that moving them is the same work for every type. */
public abstract sealed class PrimitiveColumn extends Column
    permits LongColumn, DoubleColumn, BooleanColumn, TimeColumn {
  final long[] cells;
  final boolean @Nullable [] missing;

  PrimitiveColumn(long[] cells, boolean @Nullable [] missing, int offset, int size) {
    super(offset, size);
    this.cells = cells;
    this.missing = missing;
  }

  static PrimitiveColumn wrap(
      ColumnType type, long[] cells, boolean @Nullable [] missing, int offset, int size) {
    return switch (type.kind()) {
      case LONG -> new LongColumn(cells, missing, offset, size);
      case DOUBLE -> new DoubleColumn(cells, missing, offset, size);
      case BOOLEAN -> new BooleanColumn(cells, missing, offset, size);
      case TIME -> new TimeColumn(cells, missing, offset, size);
      case DECIMAL, TEXT, DOUBLE_ARRAY ->
          throw new IllegalArgumentException(type + " is not primitive");
    };
  }

  /**
   * The stored form of a cell, for code that moves cells without reading them: the whole number,
   * the double's bits, 0 or 1, or nanoseconds since 1970. See {@link ColumnBuilder#addBits}.
   */
  public final long bits(int row) {
    return cells[index(row)];
  }

  /** The {@link #bits(int)} of every cell, as a view that cannot be changed. */
  public final LongBuffer bits() {
    return LongBuffer.wrap(cells, offset, size).slice().asReadOnlyBuffer();
  }

  /** False if no cell is missing, so that a loop can skip the check. */
  public final boolean mayHaveMissing() {
    return missing != null;
  }

  @Override
  public final boolean isMissing(int row) {
    return missing != null && missing[index(row)];
  }

  final long present(int row) {
    if (isMissing(row)) {
      throw missingAt(row);
    }
    return bits(row);
  }

  /** The last row that is not missing, or -1. */
  final int lastPresent() {
    int row = size - 1;
    while (row >= 0 && isMissing(row)) {
      row--;
    }
    return row;
  }

  final PrimitiveColumn view(int from, int to) {
    Objects.checkFromToIndex(from, to, size);
    return wrap(type(), cells, missing, offset + from, to - from);
  }

  final PrimitiveColumn copy(int[] rows) {
    long[] taken = new long[rows.length];
    for (int i = 0; i < rows.length; i++) {
      taken[i] = cells[index(rows[i])];
    }
    boolean[] gaps = null;
    if (missing != null) {
      gaps = new boolean[rows.length];
      for (int i = 0; i < rows.length; i++) {
        gaps[i] = missing[offset + rows[i]];
      }
    }
    return wrap(type(), taken, gaps, 0, rows.length);
  }
}
