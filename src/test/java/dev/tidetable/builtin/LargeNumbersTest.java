package dev.tidetable.builtin;

import static dev.tidetable.builtin.Runs.lastColumn;
import static dev.tidetable.builtin.Runs.run;
import static dev.tidetable.builtin.Runs.x;
import static dev.tidetable.table.ColumnType.DOUBLE;
import static dev.tidetable.table.ColumnType.LONG;
import static java.math.MathContext.DECIMAL128;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers whose last digits a double would lose, against arithmetic in BigDecimal. */
class LargeNumbersTest {
  private static final long ODD = 9_007_199_254_740_993L;
  private static final Map<String, Chain> CHAINS = new HashMap<>();

  @Test
  void statsOfTwoNeighboursPast53Bits() {
    assertThat(run(new Stats("x"), x(LONG, ODD, ODD + 2), 2).row(0).toMap())
        .containsEntry("std", 1.4142135623730951)
        .containsEntry("mean", 9_007_199_254_740_994.0);
  }

  @Property(seed = "1", tries = 200)
  void statsAreThoseOfTheExactValues(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 30) int n) {
    long[] values = values(new Random(seed), n, 58);
    Timetable input = x(LongColumn.of(values));
    Row stats = run(new Stats("x"), input, n).row(0);
    assertThat(stats.getLong("sum")).isEqualTo(sum(values).longValueExact());
    assertClose(stats.get("mean"), mean(values));
    assertClose(stats.get("std"), std(values));
    Timetable weighted = input.with("w", LongColumn.of(3).take(new int[n]));
    assertClose(run(new Stats("x", "w"), weighted, n).row(0).get("mean"), mean(values));
  }

  @Property(seed = "1", tries = 60)
  void movingResultsAreThoseOfTheExactValuesAcrossResumes(
      @ForAll long seed, @ForAll @IntRange(min = 2, max = 9) int length) {
    long[] values = values(new Random(seed), 40, 63);
    List<List<Object>> results = new ArrayList<>();
    for (String name : List.of("movmin", "movmax", "movmean", "movmedian", "movstd", "zscore")) {
      results.add(resumingEachWindow(name + " column=x length=" + length, values));
    }
    for (int row = 0; row < values.length; row++) {
      long[] trail = Arrays.copyOfRange(values, Math.max(0, row + 1 - length), row + 1);
      Arrays.sort(trail);
      int n = trail.length;
      assertThat(results.get(0).get(row)).isEqualTo(trail[0]);
      assertThat(results.get(1).get(row)).isEqualTo(trail[n - 1]);
      assertClose(results.get(2).get(row), mean(trail));
      assertClose(results.get(3).get(row), mean(trail[n / 2], trail[(n - 1) / 2]));
      assertClose(results.get(4).get(row), std(trail));
      long[] before = Arrays.copyOfRange(values, Math.max(0, row - length), row);
      if (row >= length && std(before).signum() > 0) {
        BigDecimal gap = BigDecimal.valueOf(values[row]).subtract(mean(before));
        double score = gap.divide(std(before), DECIMAL128).doubleValue();
        assertThat((Double) results.get(5).get(row))
            .isCloseTo(score, within(1e-12 * Math.max(1, Math.abs(score))));
      }
    }
  }

  @Test
  void wholeNumbersStayExactAfterAWindowOfDoubles() {
    List<Timetable> windows = List.of(x(DOUBLE, 0.5), x(LONG, ODD, ODD + 2), x(LONG, ODD + 6));
    assertThat(run(new Diff("x"), windows).doubles("diff").toList()).endsWith(2.0, 4.0);
    assertThat(lastColumn(run(new Rate("x"), windows)).get(2)).isEqualTo(2.0);
    assertThat(lastColumn(run(new Cumsum("x"), List.of(x(DOUBLE, 0.5), x(LONG, ODD, 1 - ODD)))))
        .endsWith(1.5);
    assertThat(lastColumn(run(new Diff("x"), List.of(x(LONG, ODD), x(DOUBLE, 0x1p53)))))
        .endsWith(-1.0);
  }

  @Test
  void aSumMayPass64BitsOnItsWay() {
    assertThat(run(new Stats("x"), x(LONG, Long.MAX_VALUE, 1, -5), 3).row(0).get("sum"))
        .isEqualTo(Long.MAX_VALUE - 4);
  }

  @Test
  void aMovingMeanKeepsWhatIsLeftWhenLargeValuesCancel() {
    assertThat(lastColumn(run(new Movmean("x", 3), x(DOUBLE, 1e17, 3.0, -1e17), 3))).endsWith(1.0);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-200, 1e200, 4e307})
  void statsOfDoublesNeitherOverflowNorVanish(double unit) {
    Row stats = run(new Stats("x"), x(DOUBLE, unit, 2 * unit, 3 * unit), 3).row(0);
    assertThat(stats.getDouble("mean") / unit).isCloseTo(2, within(1e-14));
    assertThat(stats.getDouble("std") / unit).isCloseTo(1, within(1e-14));
    assertThat(stats.getDouble("rms") / unit).isCloseTo(Math.sqrt(14 / 3.0), within(1e-14));
  }

  @Test
  void aSpectrumShowsASmallWaveOnALargeOffset() {
    assertThat(lastColumn(run(new Spectrum("x", 4), x(LONG, ODD + 2, ODD + 1, ODD, ODD + 1), 4)))
        .containsExactly((double) (ODD + 1), 1.0, 0.0);
  }

  /** Each state is what 0.1.0 stored after the values 4, 9, 2, 7, 5, a second apart. */
  @ParameterizedTest
  @CsvFileSource(resources = "/format-1-builtin-states.txt", delimiter = '|', quoteCharacter = '`')
  void aStateOfFormatOneGoesOnAsIfThereWasNoStop(String words, String stored) {
    Timetable input = x(LONG, 4, 9, 2, 7, 5, 3, 8, ODD, ODD + 2, ODD + 6, ODD + 4, ODD + 8);
    Chain chain = new Chain(List.of(Runs.function(words)));
    Timetable resumed = chain.apply(Window.of(input.last(7)), chain.decode(stored.getBytes(UTF_8)));
    assertThat(resumed).isEqualTo(chain.apply(Window.of(input), chain.init()).last(7));
  }

  /** Small values, then ones close to a large one, in some series with either sign. */
  private static long[] values(Random random, int count, int mostBits) {
    long top = Long.MAX_VALUE >> (63 - random.nextInt(52, mostBits + 1));
    int small = random.nextInt(2) * random.nextInt(count);
    int negativeIn = random.nextInt(3);
    long[] values = new long[count];
    for (int row = 0; row < count; row++) {
      long value = (row < small ? 0 : top) - random.nextInt(8);
      values[row] = random.nextInt(2) < negativeIn ? -1 - value : value;
    }
    return values;
  }

  private static List<Object> resumingEachWindow(String words, long[] values) {
    Chain chain = CHAINS.computeIfAbsent(words, text -> new Chain(List.of(Runs.function(text))));
    List<Object> results = new ArrayList<>();
    Object[] states = chain.init();
    for (Timetable window : Runs.windows(x(LongColumn.of(values)), 7)) {
      results.addAll(lastColumn(chain.apply(Window.of(window), states)));
      states = chain.decode(chain.encode(states));
    }
    return results;
  }

  private static void assertClose(Object actual, BigDecimal exact) {
    double expected = exact.doubleValue();
    assertThat((Double) actual).isCloseTo(expected, within(8 * Math.ulp(expected)));
  }

  private static BigDecimal sum(long... values) {
    return Arrays.stream(values)
        .mapToObj(BigDecimal::valueOf)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static BigDecimal mean(long... values) {
    return sum(values).divide(BigDecimal.valueOf(values.length), new MathContext(60));
  }

  private static BigDecimal std(long... values) {
    BigDecimal squares = BigDecimal.ZERO;
    for (long value : values) {
      squares = squares.add(BigDecimal.valueOf(value).subtract(mean(values)).pow(2));
    }
    BigDecimal degrees = BigDecimal.valueOf(Math.max(1, values.length - 1));
    return BigDecimal.valueOf(Math.sqrt(squares.divide(degrees, DECIMAL128).doubleValue()));
  }
}
