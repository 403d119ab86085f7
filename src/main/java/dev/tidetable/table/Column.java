package dev.tidetable.table;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An immutable sequence of cells of one type. Its name belongs to the table that holds it. */
public abstract sealed class Column permits PrimitiveColumn, TextColumn {
  final int offset;
  final int size;

  Column(int offset, int size) {
    this.offset = offset;
    this.size = size;
  }

  /** A column of {@code values}, where null is a missing cell. */
  public static Column of(ColumnType type, List<? extends @Nullable Object> values) {
    ColumnBuilder builder = new ColumnBuilder(type, values.size());
    values.forEach(builder::add);
    return builder.build();
  }

  /**
   * A column of the type that {@code values} have: doubles if any number is one, text if all are
   * null.
   */
  public static Column of(List<? extends @Nullable Object> values) {
    ColumnType type = null;
    for (Object value : values) {
      if (value != null
          && (type == null
              || (type == ColumnType.LONG && ColumnType.of(value) == ColumnType.DOUBLE))) {
        type = ColumnType.of(value);
      }
    }
    return of(type == null ? ColumnType.TEXT : type, values);
  }

  /** A column that holds {@code value}, or is missing if that is null, {@code size} times. */
  public static Column repeat(ColumnType type, @Nullable Object value, int size) {
    return new ColumnBuilder(type, 1).add(value).build().take(new int[size]);
  }

  /** The type of every cell. */
  public abstract ColumnType type();

  /** The number of cells. */
  public final int size() {
    return size;
  }

  /** Whether the cell has no value. NaN and "" are values. */
  public abstract boolean isMissing(int row);

  /** Whether no cell has a value. Such a column converts to any type. */
  public final boolean isAllMissing() {
    for (int row = 0; row < size; row++) {
      if (!isMissing(row)) {
        return false;
      }
    }
    return true;
  }

  /** The cell as a Long, Double, Boolean, String or Instant; null where it is missing. */
  public abstract @Nullable Object get(int row);

  /** A view of the cells from {@code from} up to, but not including, {@code to}. */
  public abstract Column slice(int from, int to);

  /** A copy of the given cells, in the given order. */
  public abstract Column take(int[] rows);

  /**
   * The same values as another type. Numbers convert where no value changes, and missing cells
   * convert to anything.
   */
  public final Column as(ColumnType wanted) {
    return wanted == type() ? this : new ColumnBuilder(wanted, size).addAll(this).build();
  }

  /** A view of the cells as a list, with null for missing ones. */
  public final List<@Nullable Object> toList() {
    return new AbstractList<>() {
      @Override
      public @Nullable Object get(int row) {
        return Column.this.get(row);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  final int index(int row) {
    return offset + Objects.checkIndex(row, size);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Column that && type() == that.type() && toList().equals(that.toList());
  }

  @Override
  public final int hashCode() {
    return toList().hashCode();
  }

  @Override
  public final String toString() {
    return type() + Arrays.toString(toList().toArray());
  }
}
