package dev.tidetable.table;

import dev.tidetable.internal.text.Amounts;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An immutable sequence of cells of one type. Its name belongs to the table that holds it. */
public abstract sealed class Column
    permits PrimitiveColumn, DecimalColumn, TextColumn, DoubleArrayColumn {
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
   * A column of the type that {@code values} have: as by {@link ColumnType#common}, or text if all
   * are null.
   */
  public static Column of(List<? extends @Nullable Object> values) {
    ColumnType type = null;
    for (Object value : values) {
      ColumnType own = value == null ? type : ColumnType.of(value);
      if (own != null && own != type) {
        type = type == null ? own : type.common(own).orElse(type);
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

  /**
   * The cell as a Long, Double, BigDecimal, Boolean, String, Instant or double[]; null where it is
   * missing.
   */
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

  /**
   * Any numbers, or text that spells them, as doubles. A decimal becomes the nearest double, but a
   * whole number that would change is an error.
   */
  public final DoubleColumn toDoubles() {
    return switch (type().kind()) {
      case DECIMAL -> nearestDoubles((DecimalColumn) this);
      case TEXT -> SpelledNumbers.doubles((TextColumn) this);
      case LONG, DOUBLE, BOOLEAN, TIME, DOUBLE_ARRAY -> (DoubleColumn) as(ColumnType.DOUBLE);
    };
  }

  /**
   * Any numbers, or text that spells them, as decimals. A double has the digits that it is printed
   * with. Text that says NaN or Infinity is missing.
   */
  public final DecimalColumn toDecimals() {
    ColumnType exact = type().asDecimal();
    return switch (type().kind()) {
      case LONG -> new DecimalColumn(exact, (LongColumn) this, 0);
      case TEXT -> SpelledNumbers.decimals((TextColumn) this);
      case DECIMAL, DOUBLE, BOOLEAN, TIME, DOUBLE_ARRAY -> (DecimalColumn) as(exact);
    };
  }

  private static DoubleColumn nearestDoubles(DecimalColumn decimals) {
    ColumnBuilder doubles = new ColumnBuilder(ColumnType.DOUBLE, decimals.size);
    for (int row = 0; row < decimals.size; row++) {
      if (decimals.isMissing(row)) {
        doubles.addMissing();
      } else {
        doubles.addDouble(decimals.getDouble(row));
      }
    }
    return (DoubleColumn) doubles.build();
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

  /** The other operand of an operation that goes row by row. */
  final Column sameSize(Column other) {
    if (other.size != size) {
      throw new TidetableException(
          "one column has " + Amounts.of(size, "cell") + " and the other " + other.size);
    }
    return other;
  }

  final int index(int row) {
    return offset + Objects.checkIndex(row, size);
  }

  final TidetableException missingAt(int row) {
    return new TidetableException(
        "row " + row + " of this " + type() + " column is missing; ask isMissing(row) first");
  }

  final <T extends @Nullable Object> T[] take(T[] cells, int[] rows, T[] taken) {
    for (int i = 0; i < rows.length; i++) {
      taken[i] = cells[index(rows[i])];
    }
    return taken;
  }

  /** A cell as messages show it: a decimal with no exponent, and an array with its values. */
  static String show(@Nullable Object cell) {
    if (cell instanceof double[] array) {
      return Arrays.toString(array);
    }
    return cell instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(cell);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Column that
        && type() == that.type()
        && Arrays.deepEquals(toList().toArray(), that.toList().toArray());
  }

  @Override
  public final int hashCode() {
    return Arrays.deepHashCode(toList().toArray());
  }

  @Override
  public final String toString() {
    return type().toString() + toList().stream().map(Column::show).toList();
  }
}
