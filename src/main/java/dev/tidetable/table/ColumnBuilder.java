package dev.tidetable.table;

import java.nio.LongBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the cells of one column. {@link #build} hands them over without a copy. */
public final class ColumnBuilder {
  private static final long[] NO_CELLS = {};
  private static final @Nullable String[] NO_TEXTS = {};

  private final ColumnType type;
  private long[] cells = NO_CELLS;
  private @Nullable String[] texts = NO_TEXTS;
  private boolean @Nullable [] missing;
  private int size;

  /** An empty builder with room for {@code expectedSize} cells; it grows as needed. */
  public ColumnBuilder(ColumnType type, int expectedSize) {
    this.type = type;
    resize(expectedSize);
  }

  /** Whether a double holds this whole number exactly. */
  public static boolean fitsDouble(long value) {
    return (long) (double) value == value && value != Long.MAX_VALUE;
  }

  /** The type of the column being built. */
  public ColumnType type() {
    return type;
  }

  /** The number of cells so far. */
  public int size() {
    return size;
  }

  /** Adds a whole number to a column of numbers. A double column takes it if it stays exact. */
  public ColumnBuilder addLong(long value) {
    if (type == ColumnType.DOUBLE) {
      if (!fitsDouble(value)) {
        throw new TidetableException(
            "the whole number " + value + " would change in a column of doubles");
      }
      return addDouble((double) value);
    }
    expect(ColumnType.LONG);
    return addBits(value);
  }

  /** Adds a double to a column of numbers. A long column takes it if it is whole. */
  public ColumnBuilder addDouble(double value) {
    if (type == ColumnType.LONG) {
      if (value != Math.rint(value) || Math.abs(value) >= 0x1p63) {
        throw new TidetableException(value + " does not fit a column of whole numbers");
      }
      return addBits((long) value);
    }
    expect(ColumnType.DOUBLE);
    return addBits(Double.doubleToRawLongBits(value));
  }

  /** Adds a cell to a boolean column. */
  public ColumnBuilder addBoolean(boolean value) {
    expect(ColumnType.BOOLEAN);
    return addBits(value ? 1 : 0);
  }

  /** Adds nanoseconds since 1970 to a time column. */
  public ColumnBuilder addTime(long nanos) {
    expect(ColumnType.TIME);
    return addBits(nanos);
  }

  /** Adds a cell to a text column; null is a missing one. */
  public ColumnBuilder addText(@Nullable String value) {
    expect(ColumnType.TEXT);
    if (size == texts.length) {
      reserve(1);
    }
    texts[size++] = value;
    return this;
  }

  /** Adds a cell in the form that {@link PrimitiveColumn#bits} gives. Not for text. */
  public ColumnBuilder addBits(long bits) {
    if (size == cells.length) {
      reserve(1);
    }
    cells[size++] = bits;
    return this;
  }

  /** Adds the cells that remain in a buffer, as by {@link #addBits(long)}. */
  public ColumnBuilder addBits(LongBuffer bits) {
    int count = bits.remaining();
    reserve(count);
    bits.get(cells, size, count);
    size += count;
    return this;
  }

  /** Adds a cell with no value. */
  public ColumnBuilder addMissing() {
    if (type == ColumnType.TEXT) {
      return addText(null);
    }
    addBits(0);
    mask()[size - 1] = true;
    return this;
  }

  /** Adds a boxed cell; null is a missing one. */
  public ColumnBuilder add(@Nullable Object value) {
    if (value == null) {
      return addMissing();
    }
    return switch (ColumnType.of(value)) {
      case LONG -> addLong(((Number) value).longValue());
      case DOUBLE -> addDouble(((Number) value).doubleValue());
      case BOOLEAN -> addBoolean((Boolean) value);
      case TEXT -> addText(value.toString());
      case TIME -> addTime(TimeColumn.toNanos((Instant) value));
    };
  }

  /** Adds every cell of {@code column}, converted as by {@link Column#as}. */
  public ColumnBuilder addAll(Column column) {
    reserve(column.size);
    if (column.type() != type) {
      addConverted(column);
    } else if (column instanceof PrimitiveColumn primitives) {
      System.arraycopy(primitives.cells, column.offset, cells, size, column.size);
      if (primitives.missing != null) {
        System.arraycopy(primitives.missing, column.offset, mask(), size, column.size);
      }
      size += column.size;
    } else {
      System.arraycopy(((TextColumn) column).cells, column.offset, texts, size, column.size);
      size += column.size;
    }
    return this;
  }

  /** Drops the cells from {@code newSize} on. */
  public void truncate(int newSize) {
    Objects.checkIndex(newSize, size + 1);
    if (missing != null) {
      Arrays.fill(missing, newSize, size, false);
    }
    size = newSize;
  }

  /** The cells so far as a column. The builder starts again, empty. */
  public Column build() {
    Column column =
        type == ColumnType.TEXT
            ? new TextColumn(texts, 0, size)
            : PrimitiveColumn.wrap(type, cells, missing, 0, size);
    cells = NO_CELLS;
    texts = NO_TEXTS;
    missing = null;
    size = 0;
    return column;
  }

  private void addConverted(Column column) {
    for (int row = 0; row < column.size; row++) {
      if (column instanceof LongColumn longs && !longs.isMissing(row)) {
        addLong(longs.bits(row));
      } else {
        add(column.get(row));
      }
    }
  }

  private void expect(ColumnType given) {
    if (type != given) {
      throw new TidetableException("a " + given + " value does not fit a " + type + " column");
    }
  }

  private boolean[] mask() {
    if (missing == null) {
      missing = new boolean[cells.length];
    }
    return missing;
  }

  private void reserve(int more) {
    int capacity = Math.max(cells.length, texts.length);
    if (size + more > capacity) {
      resize(Math.max(size + more, capacity * 2));
    }
  }

  private void resize(int capacity) {
    if (type == ColumnType.TEXT) {
      texts = Arrays.copyOf(texts, capacity);
    } else {
      cells = Arrays.copyOf(cells, capacity);
      missing = missing == null ? null : Arrays.copyOf(missing, capacity);
    }
  }
}
