package dev.tidetable.table;

import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.internal.text.Digits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of exact decimal numbers. Cells that have one scale and up to 18 digits are held as
 * longs, whatever the type allows.
 */
public final class DecimalColumn extends Column implements NumberColumn {
  private static final @Nullable BigDecimal[] NOT_BOXED = {};

  private final ColumnType type;
  private final @Nullable LongColumn unscaled;
  private final int scale;
  private final @Nullable BigDecimal[] boxed;

  DecimalColumn(ColumnType type, LongColumn unscaled, int scale) {
    super(0, unscaled.size);
    this.type = type;
    this.unscaled = unscaled;
    this.scale = scale;
    this.boxed = NOT_BOXED;
  }

  DecimalColumn(ColumnType type, @Nullable BigDecimal[] boxed, int offset, int size) {
    super(offset, size);
    this.type = type;
    this.unscaled = null;
    this.scale = 0;
    this.boxed = boxed;
  }

  /** A column of the type {@link ColumnType#DECIMAL}, where null is a missing cell. */
  public static DecimalColumn of(@Nullable BigDecimal... values) {
    return (DecimalColumn) of(ColumnType.DECIMAL, Arrays.asList(values));
  }

  /**
   * The nearest number of the type {@link ColumnType#DECIMAL}: 38 significant digits, with halves
   * rounded to even. One that is too large for a double is an error.
   */
  public static BigDecimal nearest(BigDecimal value) {
    return Decimals.nearest(value);
  }

  /** The numbers that have these digits, {@code scale} of them after the point. */
  public static DecimalColumn ofUnscaled(ColumnType type, LongColumn unscaled, int scale) {
    boolean holds = type.kind() == ColumnType.Kind.DECIMAL && Decimals.holds(type, 0, scale);
    if (holds && !Decimals.holds(type, Long.MAX_VALUE, scale)) {
      for (int row = 0; holds && row < unscaled.size; row++) {
        holds = Decimals.holds(type, unscaled.bits(row), scale);
      }
    }
    DecimalColumn column = new DecimalColumn(holds ? type : ColumnType.DECIMAL, unscaled, scale);
    return holds ? column : (DecimalColumn) of(type, column.toList());
  }

  /**
   * For loops that have to be fast: each cell's digits without the point, or null if the cells are
   * not held that way. The last {@link #scaleOfUnscaled} digits come after the point.
   */
  public @Nullable LongColumn unscaled() {
    return unscaled;
  }

  /** The scale of every cell, if there are {@link #unscaled} values. */
  public int scaleOfUnscaled() {
    return scale;
  }

  /** The value in a row, which must not be missing. */
  public BigDecimal getDecimal(int row) {
    BigDecimal value = get(row);
    if (value == null) {
      throw missingAt(row);
    }
    return value;
  }

  /** The double that is nearest to the value in a row, or NaN where it is missing. */
  public double getDouble(int row) {
    if (isMissing(row)) {
      return Double.NaN;
    }
    return unscaled == null
        ? getDecimal(row).doubleValue()
        : Digits.toDouble(unscaled.bits(row), scale);
  }

  /** The values that are not missing. */
  public Stream<BigDecimal> stream() {
    return IntStream.range(0, size).filter(row -> !isMissing(row)).mapToObj(this::getDecimal);
  }

  @Override
  public int count() {
    return (int) IntStream.range(0, size).filter(row -> !isMissing(row)).count();
  }

  /** The exact sum, of any size. With no value it is 0, whatever the column's scale. */
  public BigDecimal sum() {
    if (unscaled == null || unscaled.isAllMissing()) {
      return stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    }
    BigDecimal carried = BigDecimal.ZERO;
    long sum = 0;
    for (int row = 0; row < unscaled.size(); row++) {
      long value = unscaled.isMissing(row) ? 0 : unscaled.bits(row);
      long next = sum + value;
      if (((sum ^ next) & (value ^ next)) < 0) {
        carried = carried.add(BigDecimal.valueOf(sum, scale));
        next = value;
      }
      sum = next;
    }
    return carried.add(BigDecimal.valueOf(sum, scale));
  }

  @Override
  public double mean() {
    int count = count();
    return count == 0
        ? Double.NaN
        : sum().divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue();
  }

  @Override
  public double std() {
    // The values may differ only in digits that a double lacks.
    BigDecimal first = stream().findFirst().orElse(BigDecimal.ZERO);
    return DoubleColumn.of(
            stream().mapToDouble(value -> value.subtract(first).doubleValue()).toArray())
        .std();
  }

  /** The least value. There must be one. */
  public BigDecimal min() {
    return stream().min(BigDecimal::compareTo).orElseThrow(NumberColumns::noValue);
  }

  /** The greatest value. There must be one. */
  public BigDecimal max() {
    return stream().max(BigDecimal::compareTo).orElseThrow(NumberColumns::noValue);
  }

  /** Each cell plus the other column's. */
  public DecimalColumn plus(DecimalColumn other) {
    return (DecimalColumn) NumberColumns.plus(this, other);
  }

  /** Each cell plus the other column's. */
  public DecimalColumn plus(LongColumn other) {
    return (DecimalColumn) NumberColumns.plus(this, other);
  }

  /** Each cell plus the other column's. */
  public DoubleColumn plus(DoubleColumn other) {
    return (DoubleColumn) NumberColumns.plus(this, other);
  }

  /** Each cell plus a number. A double counts as the digits that it is printed with. */
  public DecimalColumn plus(Number number) {
    return plus(repeated(number));
  }

  /** Each cell minus the other column's. */
  public DecimalColumn minus(DecimalColumn other) {
    return (DecimalColumn) NumberColumns.minus(this, other);
  }

  /** Each cell minus the other column's. */
  public DecimalColumn minus(LongColumn other) {
    return (DecimalColumn) NumberColumns.minus(this, other);
  }

  /** Each cell minus the other column's. */
  public DoubleColumn minus(DoubleColumn other) {
    return (DoubleColumn) NumberColumns.minus(this, other);
  }

  /** Each cell minus a number. A double counts as the digits that it is printed with. */
  public DecimalColumn minus(Number number) {
    return minus(repeated(number));
  }

  /** Each cell times the other column's. */
  public DecimalColumn times(DecimalColumn other) {
    return (DecimalColumn) NumberColumns.times(this, other);
  }

  /** Each cell times the other column's. */
  public DecimalColumn times(LongColumn other) {
    return (DecimalColumn) NumberColumns.times(this, other);
  }

  /** Each cell times the other column's. */
  public DoubleColumn times(DoubleColumn other) {
    return (DoubleColumn) NumberColumns.times(this, other);
  }

  /** Each cell times a number. A double counts as the digits that it is printed with. */
  public DecimalColumn times(Number number) {
    return times(repeated(number));
  }

  /** Each cell without its sign. */
  public DecimalColumn abs() {
    return (DecimalColumn) NumberColumns.abs(this);
  }

  /**
   * Applies {@code operation} to each value, and gives the type {@link ColumnType#DECIMAL}. A
   * missing cell stays missing.
   */
  public DecimalColumn map(UnaryOperator<BigDecimal> operation) {
    ColumnBuilder mapped = new ColumnBuilder(ColumnType.DECIMAL, size);
    for (int row = 0; row < size; row++) {
      mapped.add(isMissing(row) ? null : operation.apply(getDecimal(row)));
    }
    return (DecimalColumn) mapped.build();
  }

  @Override
  public ColumnType type() {
    return type;
  }

  @Override
  public boolean isMissing(int row) {
    return unscaled == null ? boxed[index(row)] == null : unscaled.isMissing(row);
  }

  @Override
  public @Nullable BigDecimal get(int row) {
    if (unscaled == null) {
      return boxed[index(row)];
    }
    return unscaled.isMissing(row) ? null : BigDecimal.valueOf(unscaled.bits(row), scale);
  }

  @Override
  public DecimalColumn slice(int from, int to) {
    Objects.checkFromToIndex(from, to, size);
    return unscaled == null
        ? new DecimalColumn(type, boxed, offset + from, to - from)
        : new DecimalColumn(type, unscaled.slice(from, to), scale);
  }

  @Override
  public DecimalColumn take(int[] rows) {
    return unscaled == null
        ? new DecimalColumn(type, take(boxed, rows, new BigDecimal[rows.length]), 0, rows.length)
        : new DecimalColumn(type, unscaled.take(rows), scale);
  }

  /** With a type of one scale where there is one, so that results keep theirs. */
  private DecimalColumn repeated(Number number) {
    BigDecimal value = of(ColumnType.DECIMAL, List.of(number)).toDecimals().getDecimal(0);
    return (DecimalColumn)
        repeat(DecimalMath.typeOf(value).orElse(ColumnType.DECIMAL), value, size);
  }
}
