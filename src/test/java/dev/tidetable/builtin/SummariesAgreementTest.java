package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.stream.FileStream;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code stats} and {@code spectrum} against src/test/resources/summaries/reference.py. */
class SummariesAgreementTest {
  private static final Path FOLDER = Path.of("src/test/resources/summaries");

  @Test
  void marketBarsAreThoseOfPandas(@TempDir Path dir) {
    Jobs jobs = new Jobs(dir);
    String steps = "stats column=price,size weight=size percentiles=0,25,50,99.9,100";
    Timetable trades = read(FOLDER.resolve("trades.csv"));
    Timetable expected = read(FOLDER.resolve("bars.csv"));
    jobs.run(jobs.of(steps, FOLDER.resolve("trades.csv")).duration(Duration.ofMinutes(1)));
    assertAgrees(read(dir.resolve("out.csv")), expected);

    ColumnType money = ColumnType.decimal(5, 2);
    Timetable exact = trades.with("price", trades.column("price").as(money));
    Timetable firstMinute = exact.where(row -> row.time().isBefore(expected.times().instant(1)));
    Timetable bar = Runs.run(Runs.function(steps), List.of(firstMinute));
    assertAgrees(bar.withTimes(expected.times().slice(0, 1)), expected.first(1));
    assertThat(bar.column("price_max").type()).isEqualTo(money);
    assertThat(bar.decimals("price_sum").getDecimal(0))
        .isEqualByComparingTo(expected.decimals("price_sum").getDecimal(0));
  }

  @Test
  void aTaperedSpectrumIsThatOfSciPy() {
    Timetable waves = read(FOLDER.resolve("waves.csv"));
    List<Timetable> windows =
        IntStream.of(1, 2, 3, 4, 5, 12, 31, 64).mapToObj(waves::first).toList();
    assertAgrees(
        Runs.run(Runs.function("spectrum column=a,b rate=1 taper=hann"), windows),
        read(FOLDER.resolve("hann.csv")));
  }

  @Property(seed = "1", tries = 200)
  void percentilesOfMergedPartsAreThoseOfTheSortedValues(@ForAll long seed) {
    Random random = new Random(seed);
    // With 101 values, each whole percentile is one of them.
    long[] values = random.longs(101, -3, random.nextInt(200)).toArray();
    List<Double> percents = IntStream.range(0, 200).mapToObj(half -> half / 2.0).toList();
    Stats stats = new Stats("x", null, percents);
    Timetable input = Runs.x(LongColumn.of(values));
    Stats.Partial merged =
        Runs.windows(input, random.nextInt(1, 40)).stream()
            .map(part -> stats.add(stats.empty(), part))
            .reduce(stats.empty(), stats::merge);
    Row result = stats.finish(Window.of(input), merged).row(0);
    long[] sorted = Arrays.stream(values).sorted().toArray();
    for (int rank = 0; rank < 100; rank++) {
      assertThat(result.getDouble("p" + rank)).isCloseTo(sorted[rank], within(1e-11));
      assertThat(result.getDouble("p" + rank + ".5"))
          .isCloseTo((sorted[rank] + sorted[rank + 1]) / 2.0, within(1e-11));
    }
  }

  @Test
  void aPercentileLiesBetweenValuesWhoseDistanceNoDoubleHolds() {
    Timetable input = Runs.x(DoubleColumn.of(-0x1p1023, 0x1p1023));
    assertThat(Runs.lastColumn(Runs.run(Runs.function("stats column=x percentiles=75"), input, 2)))
        .containsExactly(0x1p1022);
  }

  @Test
  void aColumnThatLacksAValueCostsTheOthersNoAmplitudes() {
    Timetable input = Runs.x(ColumnType.LONG, 1, null).with("y", LongColumn.of(3, 1));
    Timetable result = Runs.run(new Spectrum("x,y", 1), input, 2);
    assertThat(result.column("x_amplitude").toList()).containsExactly(null, null);
    assertThat(result.column("y_amplitude").toList()).containsExactly(2.0, 1.0);
  }

  @Test
  void anEmptyWindowHasNoSpectrum() {
    Window none = Window.of(Runs.x(LongColumn.of(1))).withRows(Timetable.empty());
    Timetable result = new Spectrum("x,y", 1, Spectrum.Taper.HANN).apply(none);
    assertThat(result.rowCount()).isZero();
    assertThat(result.columnNames()).containsExactly("frequency", "x_amplitude", "y_amplitude");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "stats column=x,nope",
        "stats column=x weight=nope",
        "spectrum column=x,nope rate=1"
      })
  void aMisspeltColumnIsFoundWithNoRows(String words) {
    StreamFunction<?> function = Runs.function(words);
    assertThatThrownBy(() -> function.resultSchema(Schema.EMPTY.with("x", ColumnType.LONG)))
        .hasMessageContaining("\"nope\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "stats column=x percentiles=101 | percentiles must be from 0 to 100",
        "stats column=x percentiles=NaN | percentiles must be from 0 to 100",
        "stats column=x percentiles=50,50.0 | percentiles has 50 twice",
        "stats column=x,x | names \"x\" twice",
        "spectrum column=x, rate=1 | empty name",
        "spectrum column=x rate=1 taper=han | hann"
      })
  void aSenselessParameterIsRefused(String words, String message) {
    assertThatThrownBy(() -> Runs.function(words))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "stats column=x, column=x",
    "stats column=x weight=w, column=x weight=w",
    "spectrum column=x rate=8, column=x rate=8.0",
    "spectrum column=x rate=8 taper=none, column=x rate=8.0"
  })
  void aRunOfFormatOneKeepsItsIdentity(String words, String stored) {
    assertThat(StepName.of(Runs.function(words)).parameters()).isEqualTo(stored);
  }

  private static void assertAgrees(Timetable actual, Timetable expected) {
    assertThat(actual.columnNames()).isEqualTo(expected.columnNames());
    assertThat(actual.times()).isEqualTo(expected.times());
    for (String name : expected.columnNames()) {
      double[] wanted = expected.doubles(name).toArray();
      double size = Arrays.stream(wanted).map(Math::abs).max().orElseThrow();
      assertThat(actual.doubles(name).toArray())
          .as(name)
          .containsExactly(wanted, within(1e-14 * size));
    }
  }

  private static Timetable read(Path path) {
    try (FileStream file = FileStream.of(path).rows(1000)) {
      return file.readTimetable();
    }
  }
}
