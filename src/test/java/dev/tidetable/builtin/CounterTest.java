package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.builtin.Meter;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CounterTest {
  /** Calls a counter as a run does, and stores and reloads its state after each call. */
  private static final class Driver {
    private final TimedFunction<Counter.State> counter;
    private final Chain chain;
    private Counter.State state;
    private Timetable results = Timetable.empty();

    @SuppressWarnings("unchecked")
    Driver(String parameters, Duration closeAfter) {
      StepContext context =
          new StepContext(
              Map.of(),
              Set.of(),
              Optional.empty(),
              List.of(),
              ZoneOffset.UTC,
              closeAfter,
              true,
              List.of(),
              List.of());
      counter =
          (TimedFunction<Counter.State>) Runs.function("counter " + parameters).prepare(context);
      chain = new Chain(List.of(counter));
      state = counter.init();
    }

    Driver(String parameters) {
      this(parameters, StepContext.CLOSE_AFTER);
    }

    Driver add(Timetable rows) {
      return take(counter.apply(Window.of(rows), state));
    }

    Driver wakeBefore(Instant time) {
      while (counter.wakeAt(state).filter(time::isAfter).isPresent()) {
        take(counter.wake(at(counter.wakeAt(state).orElseThrow()), state));
      }
      return this;
    }

    Timetable end() {
      return take(counter.lastResults(at(Instant.EPOCH), state)).results;
    }

    private Driver take(Result<Counter.State> result) {
      results = results.concat(result.table());
      state = (Counter.State) chain.decode(chain.encode(new Object[] {result.state()}))[0];
      return this;
    }

    private static Window at(Instant time) {
      return Window.of(Timetable.builder().times(time).build()).withRows(Timetable.empty());
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          repeats and a gap    |           | 5 5 _ 8             | _ 0 _ 3         | 0 0 _ 3
          glitch               |           | 100 3 100 102       | _ _ 0 2         | 0 _ 0 2
          glitch of zeros      |           | 100 0 _ 0 101       | _ _ _ _ 1       | 0 _ _ _ 1
          reset                |           | 100 49 50           | _ 49 1          | 0 49 50
          reset to zeros       |           | 100 0 0 2           | _ 0 0 2         | 0 0 0 2
          new baseline at half |           | 99 100 50 52        | _ 1 _ 2         | 0 1 1 3
          two resets           |           | 100 40 3 4          | _ 40 3 1        | 0 40 43 44
          reset, then a glitch |           | 100 40 0 41         | _ 40 _ 1        | 0 40 _ 41
          a fall at the end    |           | 100 4 _             | _ 4 _           | 0 4 _
          never a negative use |           | -10 -12 -11         | _ _ 1           | 0 0 1
          wrap                 | max=65536 | 65530 4 6           | _ 10 2          | 0 10 12
          wrap onto zero       | max=65536 | 65535 0 0 1         | _ 1 0 1         | 0 1 1 2
          glitch with max      | max=65536 | 65530 0 65531       | _ _ 1           | 0 _ 1
          above max            | max=100   | 500 4 6             | _ _ 2           | 0 0 2
          past 2^53            |           | 9007199254740993 9007199254740996 | _ 3 | 0 3
          past 2^63            |           | 0 9223372036854775807 5 6 | _ 9223372036854775807 5 1 | 0 9223372036854775807 _ _
          """)
  void judges(String name, @Nullable String max, String readings, String deltas, String totals) {
    Timetable input = Runs.x(longs(readings));
    for (int rows : new int[] {1, 2, 100}) {
      Driver driver = new Driver(max == null ? "column=x" : "column=x " + max);
      Runs.windows(input, rows).forEach(driver::add);

      assertThat(driver.end())
          .isEqualTo(input.withOnly("delta", longs(deltas)).with("total", longs(totals)));
    }
  }

  @Test
  void decimalsAndDoublesCountByTheirDigits() {
    Column decimals =
        DecimalColumn.of(
            new BigDecimal("99999999999999999.9"), new BigDecimal("0.2"), new BigDecimal("0.3"));
    Timetable exact = new Driver("column=x max=1e17").add(Runs.x(decimals)).end();
    Timetable real =
        new Driver("column=x")
            .add(Runs.x(DoubleColumn.of(100.1, 101.5, Double.NaN, 101.50000001)))
            .end();

    assertThat(exact.column("total").toString()).isEqualTo("decimal[0, 0.3, 0.4]");
    assertThat(real.column("delta").toList()).containsExactly(null, 1.4, null, 1e-8);
  }

  @Test
  void aLaterCallMayBringAnotherType() {
    Driver driver =
        new Driver("column=x")
            .add(Runs.x(longs("100 0")))
            .add(Runs.x(Column.repeat(ColumnType.TEXT, null, 1)))
            .add(Runs.x(DoubleColumn.of(100.5)))
            .add(Runs.x(longs("102")));

    assertThat(driver.end().column("total").toList()).containsExactly(0.0, null, null, 0.5, 2.0);
  }

  @Test
  void aFallThatIsSentTwiceDoesNotJudgeItself() {
    Timetable input = Runs.x(longs("100 3 3 101")).withTimes(TimeColumn.ofNanos(0, 1, 1, 2));

    assertThat(new Driver("column=x").add(input).end().column("total")).isEqualTo(longs("0 _ _ 1"));
  }

  @ParameterizedTest
  @CsvSource({
    "100 0 0 101,_ _ _ 1",
    "100 4 _ 6,_ _ _ 6",
    "100 40 0 3,_ _ _ 43",
    "100 40 0 41,_ _ _ 41"
  })
  void aFallThatCannotWaitIsStillJudgedAndItsUseComesLater(String readings, String deltas) {
    Timetable input = Runs.x(longs(readings));
    Driver live = new Driver("column=x", Duration.ofSeconds(1)).add(input.first(3));
    assertThat(live.counter.holdsFrom(live.state)).contains(Instant.ofEpochSecond(1));
    assertThat(live.counter.wakeAt(live.state)).contains(Instant.ofEpochSecond(2));

    live.wakeBefore(Instant.ofEpochSecond(3));
    assertThat(live.results.rowCount()).isEqualTo(3);
    assertThat(live.counter.holdsFrom(live.state)).isEmpty();
    assertThat(live.add(input.last(1)).end().column("delta")).isEqualTo(longs(deltas));
  }

  @Test
  void aStuckCounterHoldsFewRowsAndCountsNothingTwice() {
    long[] readings = new long[3 * Meter.MOST_ROWS];
    readings[0] = 100;
    readings[readings.length - 1] = 101;
    Driver driver = new Driver("column=x");
    for (Timetable rows : Runs.windows(Runs.x(LongColumn.of(readings)), 4000)) {
      assertThat(driver.add(rows).state.held().rowCount()).isLessThanOrEqualTo(Meter.MOST_ROWS + 1);
    }

    assertThat(driver.results.rowCount()).isEqualTo(readings.length);
    assertThat(driver.results.longs("total").stream()).containsExactly(0L, 1L);
  }

  @Test
  void heldRowsKeepTheirCellsAndGoOnWithOtherColumns() {
    Timetable input = Runs.x(longs("100 4")).with("y", longs("1 2"));
    Driver after = new Driver("column=z,x keep=y as=gas");
    after.state = new Driver("column=x,y").add(input).state;

    assertThat(after.end().toString())
        .isEqualTo(
            input
                .last(1)
                .select("y")
                .with("z_gas_delta", longs("_"))
                .with("z_gas_total", longs("_"))
                .with("x_gas_delta", longs("4"))
                .with("x_gas_total", longs("4"))
                .toString());
  }

  @Property(seed = "1", tries = 60)
  void severalColumnsInAnyCallsWithWakeUpsGiveWhatEachGivesInOneCall(@ForAll long seed) {
    Random random = new Random(seed);
    long[] times = random.longs(50, 0, 3).map(seconds -> seconds * 1_000_000_000).toArray();
    Arrays.parallelPrefix(times, Long::sum);
    Timetable input =
        Runs.x(erratic(random)).with("y", erratic(random)).withTimes(TimeColumn.ofNanos(times));
    Duration closeAfter = Duration.ofSeconds(random.nextInt(6));

    Driver live = new Driver("column=x,y keep=all", closeAfter);
    for (Timetable rows : Runs.windows(input, random.nextInt(1, 5))) {
      live.wakeBefore(rows.times().instant(0)).add(rows);
    }
    Timetable actual = live.end();

    assertThat(actual.select("x", "y")).isEqualTo(input);
    for (String name : List.of("x", "y")) {
      Timetable alone = new Driver("column=" + name, closeAfter).add(input).end();
      assertThat(actual.column(name + "_delta")).isEqualTo(alone.column("delta"));
      assertThat(actual.column(name + "_total")).isEqualTo(alone.column("total"));
      Timetable patient = new Driver("column=" + name).add(input).end();
      assertThat(alone.longs("total").lastOr(-1))
          .as("waiting less loses no use")
          .isEqualTo(patient.longs("total").lastOr(-2));
    }
  }

  /** It ends with two rising readings, so that every fall is judged. */
  private static Column erratic(Random random) {
    List<@Nullable Long> cells = new ArrayList<>();
    for (int row = 0; row < 48; row++) {
      cells.add(random.nextInt(5) == 0 ? null : Long.valueOf(Math.max(0, random.nextLong(-6, 12))));
    }
    cells.addAll(List.of(20L, 21L));
    return Column.of(ColumnType.LONG, cells);
  }

  private static Column longs(String cells) {
    return Column.of(
        ColumnType.LONG,
        Stream.of(cells.split(" "))
            .map(cell -> cell.equals("_") ? null : Long.valueOf(cell))
            .toList());
  }
}
