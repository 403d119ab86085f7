package dev.tidetable.builtin;

import static dev.tidetable.builtin.Runs.x;
import static dev.tidetable.table.ColumnType.DOUBLE;
import static dev.tidetable.table.ColumnType.LONG;
import static dev.tidetable.table.ColumnType.TEXT;
import static java.math.MathContext.DECIMAL128;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tidetable.builtin.Stats.Partial;
import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** {@code stats} as an aggregate: rows are added in parts, stored, and merged. */
class StatsPartialTest {
  private static final Stats PLAIN = new Stats("x");
  private static final Stats FULL = new Stats("x,w", "w", List.of(0.0, 50.0, 99.9));
  private static final Chain STORE = new Chain(List.of(new Keeper()));
  private static final Window NO_ROWS = Window.of(x(LONG, 0)).withRows(Timetable.empty());

  /** Has a partial result as its state, so that a chain stores it. */
  record Keeper() implements StreamFunction<Partial> {
    @Override
    public Partial init() {
      return PLAIN.empty();
    }

    @Override
    public Result<Partial> apply(Window window, Partial state) {
      return Result.of(window, state);
    }
  }

  @Property(seed = "1", tries = 400)
  void resultsAreTheSameWhereverRowsAreCutAndStored(@ForAll long seed) {
    Random random = new Random(seed);
    List<Timetable> parts = parts(random);
    Partial partial = FULL.empty();
    for (Timetable part : parts) {
      for (Timetable piece : Runs.windows(part, random.nextInt(1, 9))) {
        partial = stored(FULL.add(partial, piece));
      }
    }
    assertThat(FULL.finish(NO_ROWS, partial))
        .isEqualTo(FULL.apply(NO_ROWS.withRows(Timetable.concat(parts))));
  }

  @Property(seed = "1", tries = 400)
  void mergingInAnyShapeAgreesWithOnePassAndChangesNothing(@ForAll long seed) {
    Random random = new Random(seed);
    List<Timetable> parts = parts(random);
    List<Partial> partials = new ArrayList<>(List.of(FULL.empty(), FULL.empty()));
    parts.forEach(part -> partials.add(partials.size() - 1, FULL.add(FULL.empty(), part)));
    while (partials.size() > 1) {
      int at = random.nextInt(partials.size() - 1);
      Partial earlier = partials.get(at);
      Partial later = partials.remove(at + 1);
      List<byte[]> before = List.of(json(earlier), json(later));
      partials.set(at, stored(FULL.merge(earlier, later)));
      assertThat(before).containsExactly(json(earlier), json(later));
    }
    Timetable merged = FULL.finish(NO_ROWS, partials.getFirst());
    Timetable whole = FULL.apply(NO_ROWS.withRows(Timetable.concat(parts)));
    assertThat(merged.schema()).isEqualTo(whole.schema());
    for (String name : whole.columnNames()) {
      if (name.matches(".*(sum|mean|std|rms)") && whole.row(0).get(name) instanceof Double real) {
        assertThat(merged.row(0).getDouble(name)).as(name).isCloseTo(real, within(Math.ulp(real)));
      } else {
        assertThat(merged.column(name)).as(name).isEqualTo(whole.column(name));
      }
    }
  }

  @Property(seed = "1", tries = 200)
  void doublesOfAnySizeAgreeWithExactArithmetic(@ForAll long seed) {
    Random random = new Random(seed);
    double unit = Math.scalb(1.0, random.nextInt(-990, 950));
    double offset = random.nextInt(2) * Math.scalb(unit, random.nextInt(52));
    double[] values = new double[random.nextInt(2, 200)];
    Arrays.setAll(values, row -> offset + unit * random.nextGaussian());
    // The value that the others are measured from may be far from them all.
    values[0] *= random.nextBoolean() ? 1 : random.nextInt(3) * 1e4;
    BigDecimal sum = BigDecimal.ZERO;
    BigDecimal squares = BigDecimal.ZERO;
    for (double value : values) {
      BigDecimal exact = new BigDecimal(value / unit);
      sum = sum.add(exact);
      squares = squares.add(exact.pow(2));
    }
    BigDecimal n = BigDecimal.valueOf(values.length);
    BigDecimal variance =
        squares.multiply(n).subtract(sum.pow(2)).divide(n.pow(2).subtract(n), DECIMAL128);

    Timetable input = x(DoubleColumn.of(values));
    Partial merged =
        Runs.windows(input, random.nextInt(1, 50)).stream()
            .map(part -> PLAIN.add(PLAIN.empty(), part))
            .reduce(PLAIN.empty(), PLAIN::merge);
    for (Partial partial : List.of(PLAIN.add(PLAIN.empty(), input), merged)) {
      Row stats = PLAIN.finish(NO_ROWS, partial).row(0);
      assertWithinUlps(stats.getDouble("sum") / unit, sum, 0);
      assertWithinUlps(stats.getDouble("mean") / unit, sum.divide(n, DECIMAL128), 0);
      assertWithinUlps(stats.getDouble("std") / unit, variance.sqrt(DECIMAL128), 1);
      assertWithinUlps(
          stats.getDouble("rms") / unit, squares.divide(n, DECIMAL128).sqrt(DECIMAL128), 2);
    }
  }

  @Test
  void aFirstValueFarFromAMillionOthersCostsNoDigits() {
    double[] values = new double[1_000_000];
    Arrays.fill(values, 0.1);
    values[0] = 1e9;
    Timetable input = x(DoubleColumn.of(values));
    // One value at d from n - 1 equal ones has the deviation d / sqrt(n).
    BigDecimal distance = new BigDecimal(values[0]).subtract(new BigDecimal(values[1]));
    assertWithinUlps(finish(input).getDouble("std"), distance.movePointLeft(3), 1);
  }

  @Test
  void equalValuesAreTheirOwnMean() {
    Timetable input = x(DOUBLE, 0.1, 0.1, 0.1).with("w", DoubleColumn.of(3, 0.7, 11));
    assertThat(finish(input).toMap()).containsEntry("mean", 0.1).containsEntry("std", 0.0);
    assertThat(new Stats("x", "w").apply(Window.of(input)).row(0).get("mean")).isEqualTo(0.1);
  }

  @Test
  void smallValuesAreLeftWhenHugeOnesCancel() {
    assertThat(finish(x(DOUBLE, 1e-200, 1.7e308), x(DOUBLE, 1.7e308, -1.7e308, -1.7e308)).toMap())
        .containsEntry("sum", 1e-200)
        .containsEntry("mean", 1e-200 / 5);
  }

  @Test
  void aSumOverflowsOnlyWhenItIsFinished() {
    Partial most = PLAIN.add(PLAIN.empty(), x(LONG, Long.MAX_VALUE));
    Partial past = stored(PLAIN.merge(most, PLAIN.add(most, x(LONG, 3))));
    assertThatThrownBy(() -> PLAIN.finish(NO_ROWS, past))
        .hasMessageContaining("does not fit in 64 bits")
        .hasCauseInstanceOf(ArithmeticException.class);
    Partial back = PLAIN.add(past, x(LONG, Long.MIN_VALUE, -3));
    assertThat(PLAIN.finish(NO_ROWS, back).row(0).get("sum")).isEqualTo(Long.MAX_VALUE - 1);

    Timetable two = x(LONG, 1, 1).with("w", LongColumn.of(Long.MAX_VALUE, 1));
    assertThatThrownBy(() -> FULL.apply(Window.of(two)))
        .hasMessageStartingWith("column \"w\": the window's sum")
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void doublesAndDecimalsTogetherAreDecimals() {
    Timetable doubles = x(DOUBLE, 0.25, Double.NaN);
    Timetable decimals = x(TEXT, "0.10");
    for (Row stats : List.of(finish(doubles, decimals), finish(decimals, doubles))) {
      assertThat(stats.toMap())
          .containsEntry("count", 2L)
          .containsEntry("sum", new BigDecimal("0.35"))
          .containsEntry("min", new BigDecimal("0.10"))
          .containsEntry("max", new BigDecimal("0.25"));
    }
  }

  @Test
  void firstAndLastGoByTimeBetweenCallsAndByPositionWithinOne() {
    assertThat(finish(at(5, 1), at(3, 2), at(3, 3), at(5, 4), at(4, 5)).toMap())
        .containsEntry("first", 2L)
        .containsEntry("last", 4L);
    assertThat(finish(at(5, 1).concat(at(3, 2))).toMap())
        .containsEntry("first", 1L)
        .containsEntry("last", 2L);
    assertThat(finish(at(5, 1), x(LONG, null, 2).withTimes(TimeColumn.ofNanos(0, 6))).toMap())
        .containsEntry("first", 1L);
  }

  @Test
  void aWindowThatNeverHadRowsHasTheCountZero() {
    Timetable decimals = x(ColumnType.decimal(5, 2), 1).with("w", DoubleColumn.of(1));
    Timetable typed = FULL.finish(NO_ROWS.withRows(decimals.first(0)), stored(FULL.empty()));
    assertThat(typed.schema()).isEqualTo(FULL.apply(Window.of(decimals)).schema());
    for (Timetable stats : List.of(typed, FULL.finish(NO_ROWS, FULL.empty()))) {
      assertThat(stats.columnNames()).hasSize(24);
      stats
          .row(0)
          .toMap()
          .forEach((name, cell) -> assertThat(cell).isEqualTo(name.endsWith("count") ? 0L : null));
    }
  }

  @Test
  void totalsOfOtherParametersAreUsedOnlyWhereTheyFit() {
    Timetable rows = x(LONG, 1, 4).with("w", LongColumn.of(10, 20));
    Partial full = stored(FULL.add(FULL.empty(), rows));
    for (Stats fits : List.of(PLAIN, new Stats("w,x", "w"), new Stats("w", null, List.of(25.0)))) {
      Timetable twice = fits.apply(NO_ROWS.withRows(rows.concat(rows)));
      assertThat(fits.finish(NO_ROWS, full)).isEqualTo(fits.apply(NO_ROWS.withRows(rows)));
      assertThat(fits.finish(NO_ROWS, fits.add(full, rows))).isEqualTo(twice);
      assertThat(fits.finish(NO_ROWS, fits.merge(full, fits.add(fits.empty(), rows))))
          .isEqualTo(twice);
    }
    Partial plain = stored(PLAIN.add(PLAIN.empty(), rows));
    assertRefused(new Stats("w"), plain, rows, "the column \"w\"");
    assertRefused(new Stats("x", "w"), plain, rows, "weight=w");
    assertRefused(new Stats("x", "x"), full, rows, "weight=x");
    assertRefused(new Stats("x", null, List.of(50.0)), plain, rows, "percentiles");
  }

  @Test
  void whatIsStoredDoesNotGrowWithTheRows() {
    double[] values = new Random(1).doubles(100_000).toArray();
    assertThat(json(PLAIN.add(PLAIN.empty(), x(DoubleColumn.of(values))))).hasSizeLessThan(600);
  }

  private static void assertRefused(Stats stats, Partial old, Timetable rows, String lack) {
    List<Supplier<Object>> calls =
        List.of(
            () -> stats.add(old, rows),
            () -> stats.merge(old, stats.add(stats.empty(), rows)),
            () -> stats.finish(NO_ROWS, old));
    for (Supplier<Object> call : calls) {
      assertThatThrownBy(call::get).hasMessageContainingAll("begun without " + lack, "--fresh");
    }
  }

  /** Parts in time order, some all missing, whose x may start whole and then widen. */
  private static List<Timetable> parts(Random random) {
    ColumnType wide =
        List.of(LONG, DOUBLE, ColumnType.DECIMAL, ColumnType.decimal(30, 2)).get(random.nextInt(4));
    long offset = random.nextInt(2) * (1L << random.nextInt(wide == DOUBLE ? 52 : 57));
    double unit = random.nextBoolean() ? 1 : Math.scalb(1.0, random.nextInt(-1000, 1000));
    int wholeParts = random.nextInt(3);
    List<Timetable> parts = new ArrayList<>();
    for (int part = 0, count = random.nextInt(2, 6); part < count; part++) {
      boolean blank = part != 1 && random.nextInt(4) == 0;
      ColumnType type =
          blank
              ? List.of(TEXT, DOUBLE, wide).get(random.nextInt(3))
              : part < wholeParts ? LONG : wide;
      Object[] cells = new Object[random.nextInt(1, 12)];
      for (int row = 0; row < cells.length && !blank; row++) {
        long whole = offset + random.nextInt(-3, 4);
        cells[row] =
            row > 0 && random.nextInt(5) == 0
                ? null
                : switch (type.kind()) {
                  case LONG -> whole;
                  case DOUBLE ->
                      random.nextInt(9) == 0 ? Double.NaN : offset + random.nextGaussian() * unit;
                  default ->
                      BigDecimal.valueOf(whole)
                          .add(BigDecimal.valueOf(random.nextInt(9), random.nextInt(3)));
                };
      }
      long[] times = new long[cells.length];
      Arrays.fill(times, part / 2);
      parts.add(
          x(Column.of(type, Arrays.asList(cells)))
              .with("w", DoubleColumn.of(random.doubles(cells.length).toArray()))
              .withTimes(TimeColumn.ofNanos(times)));
    }
    return parts;
  }

  private static Timetable at(long nanos, long value) {
    return x(LONG, value).withTimes(TimeColumn.ofNanos(nanos));
  }

  private static Row finish(Timetable... parts) {
    Partial partial = PLAIN.empty();
    for (Timetable part : parts) {
      partial = stored(PLAIN.add(partial, part));
    }
    return PLAIN.finish(NO_ROWS, partial).row(0);
  }

  private static void assertWithinUlps(double actual, BigDecimal exact, int ulps) {
    double expected = exact.doubleValue();
    double slack = ulps * Math.ulp(expected);
    assertThat(actual).isBetween(expected - slack, expected + slack);
  }

  private static byte[] json(Partial partial) {
    return STORE.encode(new Object[] {partial});
  }

  private static Partial stored(Partial partial) {
    return (Partial) STORE.decode(json(partial))[0];
  }
}
