package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import dev.tidetable.testing.RandomDecimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in functions on decimals and on quoted numbers. */
class DecimalsTest {
  private static Timetable decimals(String type, String... values) {
    return Runs.x(
        Column.of(
            ColumnType.parse(type),
            Stream.of(values).map(v -> v == null ? null : new BigDecimal(v)).toList()));
  }

  /** Each window's results, with the state stored and read back after each. */
  private static List<Timetable> restarting(String words, List<Timetable> windows) {
    Chain chain = new Chain(List.of(Runs.function(words)));
    Object[] states = chain.init();
    List<Timetable> results = new ArrayList<>();
    for (Timetable window : windows) {
      results.add(chain.apply(Window.of(window), states));
      states = chain.decode(chain.encode(states));
    }
    return results;
  }

  private static String cells(String words, Timetable... windows) {
    return restarting(words, List.of(windows)).stream().map(Runs::lastColumn).toList().toString();
  }

  @Property(seed = "1", tries = 60)
  void runningResultsAgreeWithBigDecimalWhereverWindowsAreCut(@ForAll long seed) {
    Random random = new Random(seed);
    RandomDecimals given = RandomDecimals.of(random, 24, 36);
    List<Timetable> windows = Runs.windows(Runs.x(given.column()), 1 << random.nextInt(6));
    Map<String, BinaryOperator<BigDecimal>> rules =
        Map.of(
            "cumsum",
            BigDecimal::add,
            "cummin",
            BigDecimal::min,
            "cummax",
            BigDecimal::max,
            "diff",
            (earlier, value) -> value.subtract(earlier));
    rules.forEach((name, rule) -> {
      List<BigDecimal> expected = new ArrayList<>();
      boolean isDiff = name.equals("diff");
      BigDecimal earlier = null;
      for (BigDecimal value : given.values()) {
        BigDecimal first = isDiff ? null : value;
        BigDecimal result = value == null || earlier == null ? first : rule.apply(earlier, value);
        expected.add(result);
        earlier = value == null ? earlier : isDiff ? value : result;
      }
      List<Timetable> results = restarting(name + " column=x", windows);
      assertThat(Runs.lastColumn(Timetable.concat(results))).as(name).isEqualTo(expected);
      assertThat(results).extracting(Timetable::schema).containsOnly(results.get(0).schema());
    });
  }

  @Property(seed = "1", tries = 300)
  void statsAgreeWithBigDecimal(@ForAll long seed) {
    RandomDecimals given = RandomDecimals.of(new Random(seed), 30, 36);
    List<BigDecimal> values = given.values().stream().filter(Objects::nonNull).toList();

    assertThat(new Stats("x").apply(Window.of(Runs.x(given.column()))).row(0).toMap())
        .containsEntry("count", (long) values.size())
        .containsEntry("sum", values.stream().reduce(BigDecimal::add).orElseThrow())
        .containsEntry("min", values.stream().reduce(BigDecimal::min).orElseThrow())
        .containsEntry("max", values.stream().reduce(BigDecimal::max).orElseThrow())
        .containsEntry("first", values.getFirst())
        .containsEntry("last", values.getLast());
  }

  @Test
  void moneyAddsUpToTheLastDigit() {
    assertThat(cells("cumsum column=x", Runs.x(TextColumn.of("0.10000000", "0.20000000"))))
        .isEqualTo("[[0.10000000, 0.30000000]]");
    assertThat(cells("cumsum column=x", Runs.x(TextColumn.of("1", "NaN", "2"))))
        .isEqualTo("[[1, null, 3]]");
    assertThat(
            cells("cumsum column=x", decimals("decimal(17,8)", "923456789.12345678", "0.00000001")))
        .isEqualTo("[[923456789.12345678, 923456789.12345679]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cumsum", "diff", "stats"})
  void pastThirtyEightDigitsIsAnOverflow(String name) {
    String most = "9".repeat(38);
    Timetable input = decimals("decimal(38,0)", most, name.equals("diff") ? "-1" : "1");
    assertThatThrownBy(() -> Runs.run(Runs.function(name + " column=x"), input, 2))
        .isInstanceOf(TidetableException.class)
        .hasMessageContaining("does not fit in decimal(38,0)")
        .hasRootCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void quotedDoublesAddUpToThirtyEightDigits() {
    Timetable quoted =
        Runs.x(TextColumn.of("1.2246467991473532e-16", "1200001", "1e999", "1e-999999999"));
    // From Python's decimal, with a precision of 38.
    assertThat(Runs.lastColumn(Runs.run(new Cumsum("x"), quoted, 4)).subList(1, 4))
        .containsExactly(
            new BigDecimal("1200001.0000000000000001224646799147353"),
            null,
            new BigDecimal("1200001.0000000000000001224646799147353"));
  }

  @Property(seed = "1", tries = 60)
  void quotedDoublesOfAnySizeAreRoundedAlikeWhereverWindowsAreCut(@ForAll long seed) {
    Random random = new Random(seed);
    int spread = random.nextBoolean() ? 30 : 300;
    String[] texts = new String[12];
    Arrays.setAll(
        texts, row -> "" + random.nextGaussian() * Math.pow(10, random.nextInt(-spread, spread)));
    Timetable quoted = Runs.x(TextColumn.of(texts));
    List<BigDecimal> values = Stream.of(texts).map(BigDecimal::new).toList();
    MathContext digits = new MathContext(38, RoundingMode.HALF_EVEN);
    Map<String, BigDecimal> last =
        Map.of(
            "cumsum", values.stream().reduce((sum, value) -> sum.add(value, digits)).orElseThrow(),
            "diff", values.get(11).subtract(values.get(10), digits));
    last.forEach((name, expected) -> {
      Timetable whole = Runs.run(Runs.function(name + " column=x"), quoted, 12);
      assertThat((BigDecimal) Runs.lastColumn(whole).getLast()).isEqualByComparingTo(expected);
      assertThat(
              Timetable.concat(
                  restarting(name + " column=x", Runs.windows(quoted, random.nextInt(1, 6)))))
          .isEqualTo(whole);
    });
    assertThat(new Stats("x").apply(Window.of(quoted)).decimals("sum").getDecimal(0))
        .isEqualByComparingTo(
            values.stream().reduce(BigDecimal.ZERO, BigDecimal::add).round(digits));
  }

  @Test
  void aStateGoesOnWhenTheColumnChangesItsType() {
    Timetable[] windows = {
      Runs.x(LongColumn.of(1)),
      decimals("decimal(4,3)", "0.125"),
      Runs.x(ColumnType.DOUBLE, (Object) null),
      decimals("decimal(2,1)", "0.1"),
      Runs.x(LongColumn.of(2)),
      Runs.x(DoubleColumn.of(0.5)),
      decimals("decimal", "4")
    };
    assertThat(cells("cumsum column=x", windows))
        .isEqualTo("[[1], [1.125], [null], [1.225], [3.225], [3.725], [7.725]]");
    assertThat(cells("diff column=x", windows))
        .isEqualTo("[[null], [-0.875], [null], [-0.025], [1.9], [-1.5], [3.5]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "movmean length=2",
        "movmax length=2",
        "movmedian length=2",
        "movstd length=2",
        "zscore length=2",
        "ewma alpha=0.5",
        "lfilter b=1,2",
        "spectrum rate=1",
        "rate"
      })
  void allElseTakesThemAsDoubles(String words) {
    StreamFunction<?> function = Runs.function(words + " column=x");
    Timetable expected = Runs.run(function, Runs.x(DoubleColumn.of(1.5, 4, 0.25)), 3);
    assertThat(Runs.run(function, decimals("decimal(5,2)", "1.5", "4", "0.25"), 3))
        .isEqualTo(expected);
    assertThat(Runs.run(function, Runs.x(TextColumn.of("1.5", "4", "0.25")), 3))
        .isEqualTo(expected);
  }

  @Test
  void aColumnThatIsKeptOrFilledKeepsItsType() {
    Timetable quoted = Runs.x(TextColumn.of("0.10"));
    assertThat(Runs.run(Runs.function("cumsum column=x keep=all"), quoted, 1).select("x"))
        .isEqualTo(quoted);
    assertThat(Runs.run(new Filter("x > 0"), quoted, 1)).isEqualTo(quoted);

    Timetable[] gaps = {decimals("decimal(4,2)", "0.10"), decimals("decimal(4,2)", (String) null)};
    assertThat(cells("fillmissing column=x", gaps)).isEqualTo("[[0.10], [0.10]]");
    assertThat(cells("fillmissing column=x value=0", gaps)).isEqualTo("[[0.10], [0.00]]");
    assertThat(cells("fillmissing column=x value=0.125", gaps)).isEqualTo("[[0.10], [0.125]]");

    double[] samples = {1, Double.NaN};
    List<Timetable> arrays = Runs.windows(Runs.x(ColumnType.DOUBLE_ARRAY, samples, null), 1);
    assertThat(Timetable.concat(restarting("fillmissing column=x", arrays)).column(0))
        .isEqualTo(DoubleArrayColumn.of(samples, samples));
    assertThat(Timetable.concat(restarting("fillmissing column=x value=[0,2.5]", arrays)).column(0))
        .isEqualTo(DoubleArrayColumn.of(samples, new double[] {0, 2.5}));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cumsum",
        "cummin",
        "cummax",
        "diff",
        "rate",
        "stats",
        "stats weight=x",
        "movmean length=2",
        "movmin length=2",
        "movmax length=2",
        "movmedian length=2",
        "movstd length=2",
        "zscore length=2",
        "ewma alpha=0.5",
        "lfilter b=1,2",
        "lowpass cutoff=1 rate=9",
        "highpass cutoff=1 rate=9",
        "spectrum rate=1",
        "fillmissing",
        "fillmissing value=0",
        "fillmissing value=0.125"
      })
  void noRowsGiveTheColumnsThatRowsGive(String words) {
    for (Timetable input :
        List.of(
            Runs.x(ColumnType.LONG, 1, null, 2),
            Runs.x(ColumnType.DOUBLE, 1.5, null, 2),
            Runs.x(ColumnType.TEXT, "1.5", null, "2"),
            decimals("decimal(4,2)", "1.5", null, "2"),
            decimals("decimal", "1.5", null, "2"))) {
      Chain chain = new Chain(List.of(Runs.function(words + " column=x")));
      Window window = Window.of(input);
      assertThat(chain.apply(window.withRows(input.first(0)), chain.init()).schema())
          .isEqualTo(chain.apply(window, chain.init()).schema());
    }
  }
}
