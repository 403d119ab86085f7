package dev.tidetable.internal.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Filter;
import dev.tidetable.builtin.MapColumns;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.table.Span;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
  record Sample(
      String text,
      @Parameter(orElse = "3") int count,
      @Parameter(optional = true) double level,
      @Parameter(optional = true) Boolean on,
      @Parameter(optional = true) DayOfWeek day,
      @Parameter(orElse = "1m") Duration span,
      @Parameter(optional = true) Instant since,
      @Parameter(optional = true) double[] taps,
      @Parameter(optional = true) List<Long> ids,
      @Parameter(optional = true) Thread other)
      implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      return window;
    }
  }

  record Calendar(
      @Parameter(optional = true) Path file,
      @Parameter(optional = true) ZoneId zone,
      @Parameter(optional = true) LocalDate day,
      @Parameter(optional = true) LocalTime opens,
      @Parameter(optional = true) List<Period> periods,
      @Parameter(optional = true) Span every,
      @Parameter(optional = true) BigDecimal fee)
      implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      return window;
    }
  }

  private static List<StreamFunction<?>> load(String words) {
    try (FunctionLoader loader = new FunctionLoader(List.of())) {
      return loader.load(
          List.of(
              words
                  .replace("SAMPLE", Sample.class.getCanonicalName())
                  .replace("CALENDAR", Calendar.class.getCanonicalName())
                  .split(" ")));
    }
  }

  @Test
  void readsEachKindOfComponent() {
    var expected =
        new Sample(
            "a=b,c",
            1000,
            -0.5,
            true,
            DayOfWeek.MONDAY,
            Duration.ofMillis(500),
            Instant.EPOCH,
            new double[] {1, 2.5},
            List.of(9_007_199_254_740_993L, 2L),
            null);
    assertThat(
            load("SAMPLE text=a=b,c count=1e3 level=-0.5 on=true day=monday span=500ms"
                    + " since=1970-01-01T00:00:00Z taps=1,2.5 ids=9007199254740993,2")
                .get(0))
        .usingRecursiveComparison()
        .isEqualTo(expected);
  }

  @Test
  void readsPathsZonesAndDatesWhichSurviveTheWayToFlink()
      throws IOException, ClassNotFoundException {
    List<StreamFunction<?>> loaded =
        load(
            "CALENDAR file=a/b.csv zone=Europe/Oslo day=2024-02-29 opens=08:30"
                + " periods=10d,2w,3mo,1y,P1M15D every=1mo fee=0.10");
    assertThat(InstantiationUtil.clone(new Chain(loaded)).steps())
        .containsExactly(
            new Calendar(
                Path.of("a", "b.csv"),
                ZoneId.of("Europe/Oslo"),
                LocalDate.of(2024, 2, 29),
                LocalTime.of(8, 30),
                List.of(
                    Period.ofDays(10),
                    Period.ofDays(14),
                    Period.ofMonths(3),
                    Period.ofYears(1),
                    Period.of(0, 1, 15)),
                Span.ofMonths(1),
                new BigDecimal("0.10")));
    assertThat(StepName.of(loaded.getFirst()).parameters())
        .isEqualTo(
            "file=a/b.csv zone=Europe/Oslo day=2024-02-29 opens=08:30"
                + " periods=P10D,P14D,P3M,P1Y,P1M15D every=1mo fee=0.10");
  }

  @Test
  void fillsInWhatIsLeftOut() {
    assertThat(load("SAMPLE text=").get(0))
        .usingRecursiveComparison()
        .isEqualTo(
            new Sample(
                "", 3, 0, null, null, Duration.ofMinutes(1), null, new double[0], List.of(), null));
  }

  @Test
  void cutsAChainAtThen() {
    assertThat(load("cumsum column=then then filter where=sum>=1 then map a=1 b=a"))
        .containsExactly(
            new Cumsum("then"), new Filter("sum>=1"), new MapColumns("a", "1").and("b", "a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cumsun column=R | no function \"cumsun\"; did you mean \"cumsum\"? The functions are:"
            + " cumsum, cummin",
        "cumsum colum=R | no parameter \"colum\"; did you mean \"column\"? The parameters are:"
            + " column, keep, as",
        "cumsum | column=... is missing (the column of numbers to read, or several as a,b)",
        "mean column=R | did you mean \"movmean\"",
        "mop a=1 | did you mean \"map\"",
        "main a=1 | no function \"main\"; the functions are",
        "cumsum R | \"R\" is not name=value; did you mean column=R?",
        "cumsum column=R diff | \"diff\" is not name=value; quote a value",
        "zscore column=R length=1h | is not a number (a number of rows",
        "cumsum column=a column=b | column is given twice",
        "cumsum column=a then | name a function after \"then\"",
        "column=a | name a function first",
        "java.lang.String | is not a function",
        "Absent.java | no such file: Absent.java",
        "SAMPLE text= count=2.5 | count: \"2.5\" is not a whole number",
        "SAMPLE text= count=3000000000 | count: \"3000000000\" is not a whole number within",
        "SAMPLE text= level=5d | level: \"5d\" is not a number",
        "SAMPLE text= on=yes | the choices are: true, false",
        "SAMPLE text= day=mondy | did you mean \"monday\"",
        "SAMPLE text= span=5 | span: \"5\" has no unit",
        "SAMPLE text= taps=1,,2 | taps: \"\" is not a number",
        "SAMPLE text= since=2024-01-01 | is not a time such as 2024-01-31T08:00:00Z",
        "CALENDAR day=2023-02-29 | day: \"2023-02-29\" is not a date such as",
        "CALENDAR periods=5m | periods: \"5m\" is not a period such as",
        "CALENDAR zone=Europe/Olso | is no zone; try Europe/Oslo",
        "CALENDAR file= | file: name a file or folder",
        "SAMPLE text= other=1 | a Thread cannot be given on the command line"
      })
  void saysWhatIsWrong(String words, String message) {
    assertThatThrownBy(() -> load(words))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }
}
