package dev.tidetable.table;

import dev.tidetable.internal.table.Kernels;
import org.jspecify.annotations.Nullable;

/** A column of true and false. */
public final class BooleanColumn extends PrimitiveColumn {
  BooleanColumn(long[] cells, boolean @Nullable [] missing, int offset, int size) {
    super(cells, missing, offset, size);
  }

  /** A column of these values, none missing. */
  public static BooleanColumn of(boolean... values) {
    long[] cells = new long[values.length];
    for (int row = 0; row < values.length; row++) {
      cells[row] = values[row] ? 1 : 0;
    }
    return new BooleanColumn(cells, null, 0, cells.length);
  }

  /** Whether the cell is true. A missing cell is not. */
  public boolean isTrue(int row) {
    return !isMissing(row) && bits(row) != 0;
  }

  /** True where both are, and false where either is, even if the other is missing. */
  public BooleanColumn and(BooleanColumn other) {
    return (BooleanColumn) Kernels.logic(this, sameSize(other), false);
  }

  /** False where both are, and true where either is, even if the other is missing. */
  public BooleanColumn or(BooleanColumn other) {
    return (BooleanColumn) Kernels.logic(this, sameSize(other), true);
  }

  /** The opposite of each cell. A missing one stays missing. */
  public BooleanColumn not() {
    return (BooleanColumn) Kernels.not(this);
  }

  @Override
  public ColumnType type() {
    return ColumnType.BOOLEAN;
  }

  @Override
  public @Nullable Boolean get(int row) {
    return isMissing(row) ? null : isTrue(row);
  }

  @Override
  public BooleanColumn slice(int from, int to) {
    return (BooleanColumn) view(from, to);
  }

  @Override
  public BooleanColumn take(int[] rows) {
    return (BooleanColumn) copy(rows);
  }
}
