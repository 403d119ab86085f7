package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.loader.FunctionHelp;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class RowWiseTest {
  private static final int ROWS = 60;
  private static final List<String> FUNCTIONS =
      List.of(
          "cumsum column=x",
          "cummin column=x",
          "cummax column=x keep=all",
          "movmean column=x length=7",
          "movmean column=x length=9s",
          "movstd column=x length=5",
          "movstd column=x length=20s",
          "movmin column=x length=4",
          "movmax column=x length=6s",
          "movmedian column=x length=8",
          "movmedian column=x length=11s",
          "diff column=x",
          "rate column=x",
          "integrate column=x per=1m",
          "lowpass column=x cutoff=0.1 rate=1 start=first",
          "ewma column=x alpha=0.3",
          "lfilter column=x b=1,0.5 a=2,-0.5,0.1",
          "lowpass column=x cutoff=0.1 rate=1 order=5",
          "highpass column=x cutoff=0.1 rate=1",
          "zscore column=x length=6",
          "fillmissing column=x",
          "fillmissing column=x value=7",
          "dedupe by=x within=30s",
          "filter where=x%3>1",
          "select columns=x",
          "tee to=copy where=x>100",
          "map y=if(x>0,x/3,x*x-1)");

  @Test
  void everyRowWiseFunctionIsCovered() {
    List<String> names = FUNCTIONS.stream().map(words -> words.split(" ")[0]).toList();
    assertThat(
            FunctionHelp.ofBuiltins().stream()
                .map(FunctionHelp::name)
                .filter(name -> !names.contains(name)))
        .as("the joins and those that make new rows have tests of their own")
        .containsExactly(
            "counter",
            "alarm",
            "silence",
            "asof",
            "lookup",
            "retime",
            "pivot",
            "unpack",
            "window",
            "stats",
            "spectrum");
    assertThat(FUNCTIONS).allMatch(words -> Runs.function(words).rowWise());
  }

  @Property(seed = "1", tries = 40)
  void resultsAreTheSameForAnyWindowSizeAndAcrossAResume(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = ROWS) int windowSize,
      @ForAll @IntRange(min = 0, max = ROWS) int stop,
      @ForAll @IntRange(min = 0, max = ROWS) int wholeRows)
      throws IOException, ClassNotFoundException {
    Timetable input = input(new Random(seed), wholeRows);
    for (String words : FUNCTIONS) {
      Chain chain = new Chain(List.of(Runs.function(words)));
      List<Map<String, Object>> expected = values(chain.apply(heard(input), chain.init()));

      List<Map<String, Object>> actual = new ArrayList<>();
      Object[] states = chain.init();
      int to;
      for (int from = 0; from < ROWS; from = to) {
        if (from == stop) {
          byte[] stored = chain.encode(states);
          chain = InstantiationUtil.clone(chain);
          states = chain.decode(stored);
        }
        to = Math.min(from + windowSize, from < stop ? stop : ROWS);
        Timetable rows = input.slice(from, to);
        // As a reader gives them: whole numbers until the first window with any other.
        rows = to <= wholeRows ? rows.with("x", rows.longs("x")) : rows;
        actual.addAll(values(chain.apply(heard(rows), states)));
      }
      assertThat(actual).as(words).isEqualTo(expected);
    }
  }

  /** What is written to a named output has tests of its own. */
  private static Window heard(Timetable rows) {
    return Window.of(rows)
        .withListener(
            new Window.Listener() {
              @Override
              public void notice(String message) {}

              @Override
              public void write(String output, Timetable copies) {}
            });
  }

  private static Timetable input(Random random, int wholeRows) {
    List<Double> faults = Arrays.asList(null, Double.NaN, Double.NEGATIVE_INFINITY);
    List<Double> values = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      boolean whole = row < wholeRows;
      if (random.nextInt(6) == 0) {
        values.add(faults.get(whole ? 0 : random.nextInt(faults.size())));
      } else {
        values.add(
            random.nextInt(-20, 20) + (whole || random.nextBoolean() ? 0 : random.nextDouble()));
      }
    }
    long[] times = random.longs(ROWS, 0, 4).map(seconds -> seconds * 1_000_000_000).toArray();
    Arrays.parallelPrefix(times, Long::sum);
    return Runs.x(Column.of(ColumnType.DOUBLE, values)).withTimes(TimeColumn.ofNanos(times));
  }

  /** The rows, with 3 and 3.0 as one value. */
  private static List<Map<String, Object>> values(Timetable table) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int row = 0; row < table.rowCount(); row++) {
      Map<String, Object> cells =
          new TreeMap<>(Map.of(Timetable.TIMESTAMP, table.times().instant(row)));
      for (String name : table.columnNames()) {
        cells.put(name, table.doubles(name).get(row));
      }
      rows.add(cells);
    }
    return rows;
  }
}
