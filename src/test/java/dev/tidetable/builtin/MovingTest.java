package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MovingTest {
  @Property(seed = "1", tries = 100)
  void eachResultIsThatOfItsOwnTrailingValues(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 40) int reach, @ForAll boolean byTime) {
    Random random = new Random(seed);
    double[] values = random.ints(150, -9, 9).mapToDouble(value -> value / 4.0).toArray();
    long[] times = random.longs(150, 0, 100).map(step -> step < 3 ? 50 : step % 3).toArray();
    Arrays.parallelPrefix(times, Long::sum);
    Timetable input = Runs.x(DoubleColumn.of(values)).withTimes(TimeColumn.ofNanos(times));
    Length length = byTime ? Length.of(Duration.ofNanos(reach)) : Length.of(reach);
    double[] means = results(new Movmean("x", length, Output.DEFAULT), input);
    double[] stds = results(new Movstd("x", length, Output.DEFAULT), input);
    double[] least = results(new Movmin("x", length, Output.DEFAULT), input);
    double[] greatest = results(new Movmax("x", length, Output.DEFAULT), input);
    double[] medians = results(new Movmedian("x", length, Output.DEFAULT), input);
    for (int row = 0; row < values.length; row++) {
      int now = row;
      double[] trail =
          IntStream.rangeClosed(0, now)
              .filter(i -> byTime ? times[now] - times[i] < reach : now - i < reach)
              .mapToDouble(i -> values[i])
              .sorted()
              .toArray();
      int n = trail.length;
      assertThat(new double[] {means[row], stds[row], least[row], greatest[row], medians[row]})
          .containsExactly(
              new double[] {
                Arrays.stream(trail).sum() / n,
                exactStd(trail),
                trail[0],
                trail[n - 1],
                (trail[n / 2] + trail[(n - 1) / 2]) / 2
              },
              within(1e-12));
    }
  }

  @Test
  void aDeviationNearABillionIsRightAfterAHundredMillionRows() {
    double[] values = new Random(1).doubles(100_000).map(noise -> 1e9 + noise).toArray();
    Window window = Window.of(Runs.x(DoubleColumn.of(values)));
    Movstd std = new Movstd("x", 101);
    var result = std.apply(window, std.init());
    for (int pass = 1; pass < 1_000; pass++) {
      result = std.apply(window, result.state());
    }
    double[] trail = Arrays.copyOfRange(values, values.length - 101, values.length);
    assertThat(result.table().doubles("std").lastOr(0))
        .isCloseTo(exactStd(trail), withinPercentage(1e-11));
  }

  @Test
  void aSpikeLeavesNoTrace() {
    Timetable input = Runs.x(DoubleColumn.of(1, 2, 1e300, 3, 4, 5, 6));
    assertThat(results(new Movmean("x", 3), input)).endsWith(4, 5);
    assertThat(results(new Movstd("x", 3), input)).endsWith(1, 1);
  }

  @Test
  void aStateGoesOnUnderAShorterLength() {
    var state =
        new Movmedian("x", 5)
            .apply(Window.of(Runs.x(DoubleColumn.of(9, 9, 9, 9, 1))), new Movmedian("x", 5).init())
            .state();
    var result = new Movmedian("x", 2).apply(Window.of(Runs.x(DoubleColumn.of(2))), state);
    assertThat(Runs.lastColumn(result.table())).containsExactly(1.5);
  }

  private static double[] results(StreamFunction<?> function, Timetable input) {
    return ((DoubleColumn) Runs.run(function, input, 7).column(0)).toArray();
  }

  private static double exactStd(double[] values) {
    long n = values.length;
    BigDecimal sum = BigDecimal.ZERO;
    BigDecimal squares = BigDecimal.ZERO;
    for (double value : values) {
      sum = sum.add(new BigDecimal(value));
      squares = squares.add(new BigDecimal(value).pow(2));
    }
    BigDecimal spread = squares.multiply(BigDecimal.valueOf(n)).subtract(sum.pow(2));
    return n == 1
        ? 0
        : Math.sqrt(
            spread.divide(BigDecimal.valueOf(n * (n - 1)), MathContext.DECIMAL128).doubleValue());
  }
}
