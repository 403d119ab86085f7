package dev.tidetable.builtin;

import static dev.tidetable.builtin.Runs.lastColumn;
import static dev.tidetable.builtin.Runs.run;
import static dev.tidetable.builtin.Runs.x;
import static dev.tidetable.table.ColumnType.DOUBLE;
import static dev.tidetable.table.ColumnType.LONG;
import static dev.tidetable.table.ColumnType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.table.Column;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltinsTest {
  private static final long ODD = 9_007_199_254_740_993L;

  @Test
  void wholeNumbersThatNoDoubleHoldsStayExact() {
    Timetable input = x(LONG, ODD, null, ODD + 2);
    assertThat(lastColumn(run(new Cumsum("x"), input, 1))).containsExactly(ODD, null, 2 * ODD + 2);
    assertThat(lastColumn(run(new Cummax("x"), input, 1))).containsExactly(ODD, null, ODD + 2);
    assertThat(lastColumn(run(new Diff("x"), input, 1))).containsExactly(null, null, 2L);
    assertThat(lastColumn(run(new Rate("x"), input, 1))).containsExactly(null, null, 1.0);
    assertThat(run(new Stats("x"), input, 3).row(0).toMap())
        .containsEntry("sum", 2 * ODD + 2)
        .containsEntry("min", ODD)
        .containsEntry("max", ODD + 2);
    assertThat(lastColumn(run(new Movmax("x", 2), input, 1))).containsExactly(ODD, null, ODD + 2);
    assertThatThrownBy(() -> run(new Highpass("x", 0.1, 1, 2), input, 1))
        .hasMessageContaining(ODD + " would change");
  }

  @ParameterizedTest
  @CsvSource({"cumsum column=x, 1", "stats column=x, 1", "diff column=x, -2"})
  void passing64BitsIsAnError(String words, long next) {
    assertThatThrownBy(() -> run(Runs.function(words), x(LONG, Long.MAX_VALUE, next), 2))
        .isInstanceOf(TidetableException.class)
        .hasMessageContaining("does not fit in 64 bits");
  }

  @Test
  void aSumOfDoublesIsCompensatedAndHasNo64BitLimit() {
    assertThat(lastColumn(run(new Cumsum("x"), x(DOUBLE, 0.5, 1e100, 1.0, -1e100), 1)))
        .containsExactly(0.5, 1e100, 1e100, 1.5);
    assertThat(lastColumn(run(new Cumsum("x"), x(DOUBLE, 8e18, 8e18), 1)))
        .containsExactly(8e18, 16e18);
  }

  @Test
  void aSumKeepsItsLastDigitWhenTheColumnWidens() {
    Cumsum sum = new Cumsum("x");
    var whole = sum.apply(Window.of(x(LONG, ODD - 1, 1)), sum.init());
    var widened = sum.apply(Window.of(x(DOUBLE, 0.5, -0x1p53)), whole.state());
    assertThat(widened.table().doubles("sum").get(1)).isEqualTo(1.5);
  }

  @Test
  void aBadReadingGivesAMissingResultAndPoisonsNothing() {
    Timetable input = x(DOUBLE, 1.0, Double.NaN, Double.POSITIVE_INFINITY, null, 3.0);
    assertThat(lastColumn(run(new Cumsum("x"), input, 2)))
        .containsExactly(1.0, null, null, null, 4.0);
    assertThat(lastColumn(run(new Movmean("x", 2), input, 2)))
        .containsExactly(1.0, null, null, null, 2.0);
    assertThat(lastColumn(run(new FillMissing("x"), input, 2)))
        .containsExactly(1.0, 1.0, 1.0, 1.0, 3.0);
    assertThat(lastColumn(run(new Spectrum("x", 1), input, 5))).containsExactly(null, null, null);
  }

  @Test
  void outputKeepsTheKeyAndWhatIsAskedFor() {
    Timetable input =
        x(LONG, 1).with("site", TextColumn.of("oslo")).with("key", TextColumn.of("k"));
    assertThat(run(new Cumsum("x"), input, 1).columnNames()).containsExactly("key", "sum");
    assertThat(run(Runs.function("cumsum column=x keep=site,key as=total"), input, 1).columnNames())
        .containsExactly("key", "site", "total");
    assertThat(run(new Cumsum("x", Output.DEFAULT.keepingAll()), input, 1).columnNames())
        .containsExactly("x", "site", "key", "sum");
    assertThat(new Cumsum("x", Output.DEFAULT.keeping("site")).columns().names())
        .containsExactly("x", "site");
  }

  @Test
  void aKeptColumnIsReplacedOnlyOnRequest() {
    Timetable input = x(LONG, 4).with("sum", TextColumn.of("old"));
    Output all = Output.DEFAULT.keepingAll();
    assertThatThrownBy(() -> run(new Cumsum("x", Output.DEFAULT.keeping("sum")), input, 1))
        .hasMessageContaining("as=NAME");
    assertThat(lastColumn(run(new Cumsum("x", all), input, 1))).containsExactly("old");
    assertThat(lastColumn(run(new Cumsum("x", all.named("sum")), input, 1))).containsExactly(4L);
  }

  @Test
  void fillsAnyTypeOfColumn() {
    assertThat(lastColumn(run(new FillMissing("x"), x(TEXT, null, "a", null, "", null), 2)))
        .containsExactly(null, "a", "a", "", "");
    assertThat(lastColumn(run(new FillMissing("x", 0), x(LONG, null, 7), 2)))
        .containsExactly(0L, 7L);
    assertThat(lastColumn(run(new FillMissing("x", 0.5), x(LONG, null, 7), 2)))
        .containsExactly(0.5, 7.0);
    assertThatThrownBy(() -> run(new FillMissing("x", "none", null), x(LONG, null, 7), 2))
        .hasMessage("value \"none\" does not fit the long column \"x\"");
  }

  @Test
  void aWindowWithNoValueIsFilledWithTheTypeOfTheOthers() {
    List<Timetable> numbers = List.of(x(LONG, 7), x(TEXT, (Object) null));
    assertThat(lastColumn(run(new FillMissing("x", 0), numbers))).containsExactly(7L, 0L);
    List<Timetable> texts = List.of(x(LONG, (Object) null), x(TEXT, "a"), x(DOUBLE, (Object) null));
    assertThat(lastColumn(run(new FillMissing("x"), texts))).containsExactly(null, "a", "a");
    assertThat(lastColumn(run(new FillMissing("x", "none", null), texts)))
        .containsExactly("none", "a", "none");
  }

  @Test
  void aFilterKeepsARowForOneReasonThoughTheOtherIsMissing() {
    Timetable input = x(LONG, 99, 20).with("pressure", Column.repeat(DOUBLE, null, 2));
    assertThat(run(new Filter("x > 70 || pressure > 5"), input, 2)).isEqualTo(input.first(1));
  }

  @Test
  void aResultNeverTakesThePlaceOfAGroupsColumn() {
    Timetable input =
        x(LONG, 1).with("rate", TextColumn.of("peak")).with("count", TextColumn.of("a"));
    Window window = Window.ofRows(input, List.of("rate", "count"));
    Rate rate = new Rate("x");
    assertThatThrownBy(() -> rate.apply(window, rate.init())).hasMessageContaining("as=NAME");
    assertThatThrownBy(() -> new Stats("x").apply(window)).hasMessageContaining("\"count\"");
    Rate named = new Rate("x", Output.DEFAULT.named("speed"));
    assertThat(named.apply(window, named.init()).table().columnNames()).containsExactly("speed");
  }

  @Test
  void rowsAtOneTimeHaveNoRate() {
    Timetable input = x(LONG, 1, 2, 4).withTimes(TimeColumn.ofNanos(0, 0, 500_000_000));
    assertThat(lastColumn(run(new Rate("x"), input, 1))).containsExactly(null, null, 4.0);
  }

  @Test
  void aLateRowCountsAsTheNewestInAMovingDuration() {
    Timetable input = x(LONG, 1, 3, 8).withTimes(TimeColumn.ofNanos(100, 0, 110));
    assertThat(lastColumn(run(new Movmean("x", Duration.ofNanos(10)), input, 1)))
        .containsExactly(1.0, 2.0, 8.0);
  }

  @Test
  void aJumpFromAFlatLineHasAnInfiniteScore() {
    assertThat(lastColumn(run(new Zscore("x", 2), x(DOUBLE, 0.1, 0.1, 0.1, 0.2), 1)))
        .containsExactly(null, null, null, Double.POSITIVE_INFINITY);
  }

  @Test
  void statsHaveTheWindowsTimeAndCountAWindowWithNoValue() {
    Instant start = Instant.EPOCH.minusSeconds(60);
    Timetable input = x(DOUBLE, null, Double.NaN);
    Timetable byTime =
        new Stats("x").apply(Window.ofTime(input, List.of(), start, start.plusSeconds(120)));
    assertThat(byTime.times().toList()).containsExactly(start);
    assertThat(byTime.row(0).toMap().values())
        .containsExactly(0L, null, null, null, null, null, null, null, null);
    assertThat(run(new Stats("x"), input, 2).times().toList())
        .containsExactly(Instant.ofEpochSecond(1));
  }

  @Test
  void textIsNotSummed() {
    assertThatThrownBy(() -> run(new Cumsum("x"), x(TEXT, "a"), 1))
        .hasMessage("column \"x\": the text \"a\" is not a number");
  }

  @Test
  void mapSeesTheColumnsThatItHasSet() {
    MapColumns map = new MapColumns("y", "x * 2").and("x", "y + x");
    assertThat(run(map, x(LONG, 5), 1).row(0).toMap())
        .containsEntry("x", 15L)
        .containsEntry("y", 10L);
    assertThat(map.columns().names()).containsExactly("x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "movmean column=x length=0 | rows must be from 1 to 10000000, not 0",
        "movmean column=x length=99999999999 | rows must be from 1 to 10000000, not 99999999999",
        "movmean column=x length=0s | above 0",
        "movmean column=x length=5min | unknown unit",
        "zscore column=x length=1 | length must be from 2",
        "ewma column=x alpha=1.5 | alpha must be above 0 and at most 1",
        "lowpass column=x cutoff=0.5 rate=1 | below half the rate (0.5)",
        "highpass column=x cutoff=1 rate=10 order=0 | order must be from 1 to 32",
        "lfilter column=x b=1 a=0,1 | cannot be 0",
        "lfilter column=x b= | one or more finite numbers",
        "spectrum column=x rate=NaN | rate must be a number above 0",
        "cumsum column=x as=timestamp | cannot be named",
        "map | give a column to compute"
      })
  void aWrongParameterIsRefusedAtOnce(String words, String message) {
    assertThatThrownBy(() -> Runs.function(words))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }
}
