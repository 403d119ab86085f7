package dev.tidetable.builtin;

import static dev.tidetable.builtin.Runs.lastColumn;
import static dev.tidetable.builtin.Runs.x;
import static dev.tidetable.table.ColumnType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which times take a window's spectrum away: those of lost samples, and no others. */
class SpectrumGapsTest {
  private static final int ROWS = 256;
  private static final double[] RATES = {1, 50, 60, 300, 500, 960, 999, 1000, 1024, 2048, 44_100};
  private static final long[] TICKS = {1, 1000, 1_000_000, 15_625_000, 1_000_000_000};

  private final List<String> notices = new ArrayList<>();

  @Property(seed = "1", tries = 1000)
  void roundingJitterAndDriftLoseNothing(@ForAll long seed) {
    Random random = new Random(seed);
    double start = random.nextDouble(1000);
    double speed = 1 + random.nextDouble(-0.01, 0.01) * random.nextInt(2);
    double jitter = random.nextDouble(0.6) * random.nextInt(2);
    assertWhole(
        amplitudes(
            RATES[random.nextInt(RATES.length)],
            TICKS[random.nextInt(TICKS.length)],
            row -> start + row * speed + jitter * random.nextGaussian()));
  }

  @Property(seed = "1", tries = 500)
  void timesOfArrivalLoseNothing(@ForAll long seed) {
    Random random = new Random(seed);
    double rate = RATES[random.nextInt(RATES.length)];
    long tick = TICKS[random.nextInt(3)];
    int from = random.nextInt(ROWS);
    int length = random.nextInt(2, 2 * ROWS);
    // In batches, and then with one stall that the window may end in.
    assertWhole(amplitudes(rate, tick, row -> Math.ceilDiv(from + row, length) * length));
    assertWhole(amplitudes(rate, tick, row -> row < from ? row : Math.max(row, from + length)));
  }

  @Test
  void timesAtAnotherRateLoseNothing() {
    assertWhole(amplitudes(1, 1, row -> 300 * row));
  }

  @ParameterizedTest
  @CsvSource({
    "100, 1000000, 0, 1",
    "1024, 1000, 0.01, 1",
    "300, 1000000, 0, 2",
    "1024, 1000000, 0, 3",
    "44100, 1000, 0.3, 50",
    "1, 1000000000, 0, 2"
  })
  void lostSamplesGiveMissingAmplitudesAndANotice(double rate, long tick, double jitter, int lost) {
    Random random = new Random(1);
    assertThat(
            amplitudes(
                rate, tick, row -> row + (row < 100 ? 0 : lost) + jitter * random.nextGaussian()))
        .hasSize(ROWS / 2 + 1)
        .containsOnlyNulls();
    assertThat(notices).singleElement().asString().contains("lacks samples");
  }

  @Test
  void aMissingValueGetsANotice() {
    assertThat(amplitudes(1, x(DOUBLE, 1.0, null, 2.0))).containsExactly(null, null);
    assertThat(notices).singleElement().asString().contains("1970-01-01T00:00:01Z", "fillmissing");
  }

  private void assertWhole(List<Object> amplitudes) {
    assertThat(notices).isEmpty();
    assertThat((Double) amplitudes.get(8)).isCloseTo(3, within(1e-12));
  }

  /** Of eight waves of height 3, with each row's time in sample periods, cut to a clock's tick. */
  private List<Object> amplitudes(double rate, long tick, IntToDoubleFunction periods) {
    long[] nanos =
        IntStream.range(0, ROWS)
            .mapToLong(row -> Math.round(periods.applyAsDouble(row) * 1e9 / rate) / tick * tick)
            .sorted()
            .toArray();
    double[] wave =
        IntStream.range(0, ROWS)
            .mapToDouble(row -> 3 * Math.sin(Math.TAU * 8 * row / ROWS))
            .toArray();
    return amplitudes(rate, x(DoubleColumn.of(wave)).withTimes(TimeColumn.ofNanos(nanos)));
  }

  private List<Object> amplitudes(double rate, Timetable rows) {
    return lastColumn(new Spectrum("x", rate).apply(Window.of(rows).withListener(notices::add)));
  }
}
