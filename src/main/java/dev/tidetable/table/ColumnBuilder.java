package dev.tidetable.table;

import dev.tidetable.internal.text.Digits;
import java.math.BigDecimal;
import java.nio.LongBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the cells of one column. {@link #build} hands them over without a copy. */
public final class ColumnBuilder {
  private static final long[] NO_CELLS = {};
  private static final @Nullable String[] NO_TEXTS = {};
  private static final double[] @Nullable [] NO_ARRAYS = {};
  private static final int NO_SCALE = -1;

  private final ColumnType type;
  private long[] cells = NO_CELLS;
  private boolean @Nullable [] missing;

  /** The cells instead, if they are objects. Decimals are from the first that no long holds. */
  private @Nullable Object @Nullable [] objects;

  /** The scale of the decimals in {@link #cells}, once there is one. */
  private int scale = NO_SCALE;

  private int size;

  /** An empty builder with room for {@code expectedSize} cells; it grows as needed. */
  public ColumnBuilder(ColumnType type, int expectedSize) {
    this.type = type;
    clear();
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
    if (type == ColumnType.LONG) {
      return addBits(value);
    }
    expectDecimals(ColumnType.LONG);
    return addDecimal(value, 0);
  }

  /**
   * Adds a double to a column of numbers. A long column takes it if it is whole, and a decimal
   * column takes the digits that it is printed with.
   */
  public ColumnBuilder addDouble(double value) {
    if (type == ColumnType.LONG) {
      if (value != Math.rint(value) || Math.abs(value) >= 0x1p63) {
        throw new TidetableException(value + " does not fit a column of whole numbers");
      }
      return addBits((long) value);
    }
    if (type == ColumnType.DOUBLE) {
      return addBits(Double.doubleToRawLongBits(value));
    }
    expectDecimals(ColumnType.DOUBLE);
    if (!Double.isFinite(value)) {
      throw new TidetableException(value + " does not fit a column of decimals");
    }
    return addDecimal(Digits.of(value));
  }

  /** Adds a decimal to a column of numbers, which takes it if no digit is lost. */
  public ColumnBuilder addDecimal(BigDecimal value) {
    if (type == ColumnType.LONG) {
      try {
        return addBits(value.longValueExact());
      } catch (ArithmeticException e) {
        // Not as the cause, which would make a run take this for an overflow in one row.

        throw new TidetableException(value + " does not fit a column of whole numbers");
      }
    }
    if (type == ColumnType.DOUBLE) {
      double nearest = value.doubleValue();
      if (Double.isInfinite(nearest) || Digits.of(nearest).compareTo(value) != 0) {
        throw new TidetableException(
            "the decimal " + value + " would change in a column of doubles");
      }
      return addDouble(nearest);
    }
    expectDecimals(ColumnType.DECIMAL);
    BigDecimal fitted = Decimals.fit(type, value);
    if (fitted.precision() <= Digits.IN_A_LONG
        && fitted.scale() <= ColumnType.MAX_DIGITS
        && takesUnscaled(fitted.scale())) {
      return addBits(fitted.scaleByPowerOfTen(scale).longValue());
    }
    boxDecimals();
    return addObject(fitted);
  }

  /** As {@link #addDecimal(BigDecimal)}, for these digits with {@code scale} after the point. */
  public ColumnBuilder addDecimal(long unscaled, int scale) {
    return type.kind() == ColumnType.Kind.DECIMAL
            && Decimals.holds(type, unscaled, scale)
            && takesUnscaled(scale)
        ? addBits(unscaled)
        : addDecimal(BigDecimal.valueOf(unscaled, scale));
  }

  /** Adds a copy of an array to a column of arrays. */
  public ColumnBuilder addDoubleArray(double[] values) {
    return addDoubleArray(values, 0, values.length);
  }

  /** Adds a copy of the values from {@code from} up to, but not including, {@code to}. */
  public ColumnBuilder addDoubleArray(double[] values, int from, int to) {
    expect(ColumnType.DOUBLE_ARRAY);
    Objects.checkFromToIndex(from, to, values.length);
    return addObject(Arrays.copyOfRange(values, from, to));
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
    reserve(1);
    // The cast spares each store a check of the array's class.
    ((@Nullable String[]) objects())[size++] = value;
    return this;
  }

  /** Adds a cell in the form that {@link PrimitiveColumn#bits} gives, to such a column. */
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
    if (objects != null) {
      return addObject(null);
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
    return switch (ColumnType.of(value).kind()) {
      case LONG -> addLong(((Number) value).longValue());
      case DOUBLE -> addDouble(((Number) value).doubleValue());
      case DECIMAL -> addDecimal((BigDecimal) value);
      case DOUBLE_ARRAY -> addDoubleArray((double[]) value);
      case BOOLEAN -> addBoolean((Boolean) value);
      case TEXT -> addText(value.toString());
      case TIME -> addTime(TimeColumn.toNanos((Instant) value));
    };
  }

  /** Adds one cell of {@code column}, converted as by {@link Column#as}. */
  public ColumnBuilder add(Column column, int row) {
    if (column.isMissing(row)) {
      return addMissing();
    }
    ColumnType given = column.type();
    return switch (given.kind()) {
      case LONG -> addLong(((LongColumn) column).bits(row));
      case DOUBLE -> addDouble(((DoubleColumn) column).getDouble(row));
      case BOOLEAN -> addBoolean(((BooleanColumn) column).isTrue(row));
      case TIME -> addTime(((TimeColumn) column).bits(row));
      case TEXT -> addText(((TextColumn) column).get(row));
      case DECIMAL -> {
        DecimalColumn decimals = (DecimalColumn) column;
        LongColumn unscaled = decimals.unscaled();
        yield unscaled == null
            ? addDecimal(decimals.getDecimal(row))
            : addDecimal(unscaled.bits(row), decimals.scaleOfUnscaled());
      }
      case DOUBLE_ARRAY -> {
        expect(given);
        yield addObject(((DoubleArrayColumn) column).cells[column.index(row)]);
      }
    };
  }

  /** Adds every cell of {@code column}, converted as by {@link Column#as}. */
  public ColumnBuilder addAll(Column column) {
    reserve(column.size);
    if (column.type() != type) {
      return addEach(column);
    }
    return switch (type.kind()) {
      case LONG, DOUBLE, BOOLEAN, TIME -> addPrimitives((PrimitiveColumn) column);
      case DECIMAL -> addDecimals((DecimalColumn) column);
      case TEXT -> addObjects(((TextColumn) column).cells, column);
      case DOUBLE_ARRAY -> addObjects(((DoubleArrayColumn) column).cells, column);
    };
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
        switch (type.kind()) {
          case LONG, DOUBLE, BOOLEAN, TIME -> PrimitiveColumn.wrap(type, cells, missing, 0, size);
          case DECIMAL ->
              objects == null
                  ? unscaledDecimals()
                  : new DecimalColumn(type, (@Nullable BigDecimal[]) objects, 0, size);
          case TEXT -> new TextColumn((@Nullable String[]) objects(), 0, size);
          case DOUBLE_ARRAY -> new DoubleArrayColumn((double[] @Nullable []) objects(), 0, size);
        };
    clear();
    return column;
  }

  private void clear() {
    cells = NO_CELLS;
    missing = null;
    objects =
        switch (type.kind()) {
          case LONG, DOUBLE, BOOLEAN, TIME, DECIMAL -> null;
          case TEXT -> NO_TEXTS;
          case DOUBLE_ARRAY -> NO_ARRAYS;
        };
    scale = type instanceof ColumnType.Decimal fixed ? fixed.scale() : NO_SCALE;
    size = 0;
  }

  private ColumnBuilder addEach(Column column) {
    for (int row = 0; row < column.size; row++) {
      add(column, row);
    }
    return this;
  }

  private ColumnBuilder addPrimitives(PrimitiveColumn column) {
    System.arraycopy(column.cells, column.offset, cells, size, column.size);
    if (column.missing != null) {
      System.arraycopy(column.missing, column.offset, mask(), size, column.size);
    }
    size += column.size;
    return this;
  }

  private ColumnBuilder addDecimals(DecimalColumn column) {
    LongColumn unscaled = column.unscaled();
    return unscaled != null && !column.isAllMissing() && takesUnscaled(column.scaleOfUnscaled())
        ? addPrimitives(unscaled)
        : addEach(column);
  }

  private ColumnBuilder addObjects(@Nullable Object[] source, Column column) {
    System.arraycopy(source, column.offset, objects(), size, column.size);
    size += column.size;
    return this;
  }

  private ColumnBuilder addObject(@Nullable Object cell) {
    if (size == objects().length) {
      reserve(1);
    }
    objects()[size++] = cell;
    return this;
  }

  private @Nullable Object[] objects() {
    return Objects.requireNonNull(objects);
  }

  /** Whether a decimal of this scale can be held as a long. The first settles the scale. */
  private boolean takesUnscaled(int given) {
    if (scale == NO_SCALE) {
      scale = given;
    }
    return objects == null && scale == given;
  }

  private DecimalColumn unscaledDecimals() {
    return new DecimalColumn(type, new LongColumn(cells, missing, 0, size), Math.max(scale, 0));
  }

  private void boxDecimals() {
    if (objects == null) {
      objects = unscaledDecimals().toList().toArray(new BigDecimal[cells.length]);
      cells = NO_CELLS;
      missing = null;
    }
  }

  private void expectDecimals(ColumnType given) {
    if (type.kind() != ColumnType.Kind.DECIMAL) {
      expect(given);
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
    int capacity = objects == null ? cells.length : objects.length;
    if (size + more > capacity) {
      resize(Math.max(size + more, capacity * 2));
    }
  }

  private void resize(int capacity) {
    if (objects instanceof String[] texts) {
      objects = Arrays.copyOf(texts, capacity);
    } else if (objects != null) {
      objects = Arrays.copyOf(objects, capacity);
    } else {
      cells = Arrays.copyOf(cells, capacity);
      missing = missing == null ? null : Arrays.copyOf(missing, capacity);
    }
  }
}
