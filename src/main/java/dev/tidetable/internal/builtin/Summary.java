package dev.tidetable.internal.builtin;

import static java.util.Objects.requireNonNullElse;

import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.internal.text.Digits;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code stats} keeps of a column's finite values. It never changes, and is stored as JSON.
 *
 * @param type the column's, by name
 * @param blank whether every cell was missing, so that the type may be a guess
 * @param doubles if the type is double and there are values
 * @param decimals if the type is another and there are values
 * @param exactSum unless the type is double
 * @param weighted if the mean is weighted
 * @param values if percentiles are wanted
 */
public record Summary(
    String type,
    boolean blank,
    Moments moments,
    @Nullable Extremes<Double> doubles,
    @Nullable Extremes<BigDecimal> decimals,
    @Nullable BigDecimal exactSum,
    @Nullable WeightedMean weighted,
    @Nullable SortedRuns values) {
  /** The names of the {@link #results} that come before the percentiles. */
  public static final List<String> NAMES =
      List.of("count", "sum", "mean", "std", "rms", "min", "max", "first", "last");

  /** Of no rows. */
  public static final Summary NONE =
      new Summary(
          ColumnType.LONG.toString(), true, Moments.NONE, null, null, BigDecimal.ZERO, null, null);

  private static final int EXTREMES = 4;
  private static final Memo<String, ColumnType> TYPES = new Memo<>(ColumnType::parse);
  // As within a column, -0.0 is not below 0.0.
  private static final Comparator<Double> BY_VALUE = Comparator.comparingDouble(x -> x + 0.0);

  /**
   * With more rows. Values and weights are columns of {@link Numbers#exact}.
   *
   * @param holdsValues whether percentiles are wanted
   */
  public Summary plus(
      TimeColumn times, Column cells, @Nullable Column weights, boolean holdsValues) {
    PrimitiveColumn numbers = Numbers.rounded(cells);
    boolean allMissing = cells.isAllMissing();
    ColumnType common = typeWith(cells.type(), allMissing);
    DecimalColumn exact = common == ColumnType.DOUBLE ? null : finiteDecimals(cells);
    return new Summary(
        common.toString(),
        blank && allMissing,
        moments.plus(cells, numbers),
        exact == null
            ? Extremes.merge(asDoubles(), Extremes.ofDoubles(numbers, times), BY_VALUE)
            : null,
        exact == null
            ? null
            : Extremes.merge(
                asDecimals(), Extremes.ofDecimals(exact, times), BigDecimal::compareTo),
        exact == null ? null : decimalSum().add(exact.sum()),
        weights == null
            ? null
            : requireNonNullElse(weighted, WeightedMean.NONE)
                .plus(cells, numbers, weights, Numbers.rounded(weights)),
        holdsValues ? requireNonNullElse(values, SortedRuns.NONE).plus(numbers) : null);
  }

  /** Of the rows of both. It has a weighted mean, or values, only if both have. */
  public Summary merge(Summary later) {
    ColumnType common = typeWith(TYPES.get(later.type), later.blank);
    boolean exact = common != ColumnType.DOUBLE;
    return new Summary(
        common.toString(),
        blank && later.blank,
        moments.merge(later.moments),
        exact ? null : Extremes.merge(asDoubles(), later.asDoubles(), BY_VALUE),
        exact ? Extremes.merge(asDecimals(), later.asDecimals(), BigDecimal::compareTo) : null,
        exact ? decimalSum().add(later.decimalSum()) : null,
        weighted == null || later.weighted == null ? null : weighted.merge(later.weighted),
        values == null || later.values == null ? null : values.merge(later.values));
  }

  /**
   * Adds a column of one cell for each of {@link #NAMES}, and then of {@code percentiles}. A sum
   * that its type cannot hold is an error only here, since it can pass the limit and come back.
   */
  public void results(boolean weighs, List<Double> percentiles, List<Column> results) {
    ColumnType own = TYPES.get(type);

    Moments.Statistics statistics = moments.statistics();
    results.add(LongColumn.of(moments.count()));
    results.add(sum(own));
    results.add(real(weighs && weighted != null ? weighted.value() : statistics.mean()));
    results.add(real(statistics.std()));
    results.add(real(statistics.rms()));
    Column extremes = extremes(own);
    for (int i = 0; i < EXTREMES; i++) {
      results.add(extremes.slice(i, i + 1));
    }
    for (double percent : percentiles) {
      results.add(real(values == null ? Double.NaN : values.percentile(percent)));
    }
  }

  /** The types of the {@link #results} that come before the percentiles, for this {@link #type}. */
  public static List<ColumnType> resultTypes(String type) {
    ColumnType own = TYPES.get(type);
    ColumnType real = ColumnType.DOUBLE;
    return List.of(ColumnType.LONG, DecimalSums.typeFor(own), real, real, real, own, own, own, own);
  }

  /** The type of both together, in which that of a column with no value has no say. */
  private ColumnType typeWith(ColumnType other, boolean otherIsBlank) {
    if (blank) {
      return other;
    }
    ColumnType own = TYPES.get(type);
    return otherIsBlank ? own : own.common(other).orElseThrow();
  }

  private @Nullable Extremes<Double> asDoubles() {
    return decimals == null ? doubles : decimals.map(BigDecimal::doubleValue);
  }

  private @Nullable Extremes<BigDecimal> asDecimals() {
    return doubles == null ? decimals : doubles.map(Digits::of);
  }

  private BigDecimal decimalSum() {
    return exactSum == null ? moments.decimalTotal() : exactSum;
  }

  private Column sum(ColumnType own) {
    if (moments.count() == 0) {
      return missing(DecimalSums.typeFor(own));
    }
    if (own == ColumnType.DOUBLE) {
      return DoubleColumn.of(moments.total());
    }
    if (own != ColumnType.LONG) {
      return DecimalSums.cell(decimalSum(), own);
    }
    try {
      return LongColumn.of(decimalSum().longValueExact());
    } catch (ArithmeticException overflow) {
      throw new TidetableException(
          "the window's sum does not fit in 64 bits; use map first, to subtract an offset or to"
              + " multiply by 1.0",
          overflow);
    }
  }

  private static DecimalColumn finiteDecimals(Column cells) {
    if (!(cells instanceof DoubleColumn reals)) {
      return cells.toDecimals();
    }
    ColumnBuilder finite = new ColumnBuilder(ColumnType.DECIMAL, reals.size());
    for (int row = 0; row < reals.size(); row++) {
      finite.add(Double.isFinite(reals.getDouble(row)) ? reals.get(row) : null);
    }
    return (DecimalColumn) finite.build();
  }

  /** The least, greatest, first and last, in one column. */
  private Column extremes(ColumnType own) {
    if (doubles != null) {
      return DoubleColumn.of(doubles.min(), doubles.max(), doubles.first(), doubles.last());
    }
    if (decimals == null) {
      return Column.repeat(own, null, EXTREMES);
    }
    ColumnBuilder cells = new ColumnBuilder(own, EXTREMES);
    add(decimals.min(), cells);
    add(decimals.max(), cells);
    add(decimals.first(), cells);
    add(decimals.last(), cells);
    return cells.build();
  }

  private static void add(BigDecimal value, ColumnBuilder cells) {
    // Digits go in faster than a BigDecimal, which shows in windows of a few rows.
    if (cells.type() == ColumnType.LONG) {
      cells.addLong(value.longValue());
    } else if (value.precision() <= Digits.IN_A_LONG) {
      cells.addDecimal(DecimalMath.unscaled(value, value.scale()), value.scale());
    } else {
      cells.addDecimal(value);
    }
  }

  private static Column real(double value) {
    return Double.isNaN(value) ? missing(ColumnType.DOUBLE) : DoubleColumn.of(value);
  }

  private static Column missing(ColumnType type) {
    return new ColumnBuilder(type, 1).addMissing().build();
  }
}
