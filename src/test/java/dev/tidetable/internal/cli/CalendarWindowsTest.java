package dev.tidetable.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Processes.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The window options on a file, against pandas, and those that make no sense. */
class CalendarWindowsTest {
  private static final Path PANDAS = Path.of("src/test/resources/pandas-windows");

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "weeks, duration=1w empty=keep",
    "months, duration=1mo",
    "quarters, duration=3mo",
    "years, duration=1y",
    "years-from-april, duration=1y offset=3mo",
    "days-closed-right, duration=1d closed=right empty=keep",
    "days-from-six, duration=1d offset=6h",
    "quarters-by-month, duration=3mo step=1mo",
    "months-by-week, duration=1mo step=1w",
    "five-days-by-two, duration=5d step=2d",
    "sessions, session=30h"
  })
  void optionsAndTheStepGiveWhatPandasGives(String name, String parameters) throws IOException {
    String totals = "stats column=x then map sum=coalesce(sum,0) then select columns=count,sum";
    List<String> expected = Files.readAllLines(PANDAS.resolve(name + ".csv"));
    assertThat(results(totals + " --" + parameters.replace(" ", " --"))).isEqualTo(expected);
    assertThat(results("window " + parameters + " then " + totals)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"session=30h", "rows=4 step=4", "rows=4 step=3"})
  void sessionsAndWholeWindowsAreOfTheRowsThatAFilterLeaves(String parameters) throws IOException {
    assertThat(
            results("filter where=x>500 then stats column=x --" + parameters.replace(" ", " --")))
        .isEqualTo(
            results("filter where=x>500 then window " + parameters + " then stats column=x"));
  }

  @Test
  void retimesGridCanBeMovedLikeAWindows() throws IOException {
    assertThat(results("retime every=1d offset=6h"))
        .map(line -> line.split(",")[0])
        .contains("2024-03-30T05:00:00Z", "2024-03-31T04:00:00Z")
        .filteredOn(time -> !time.endsWith("5:00:00Z") && !time.endsWith("4:00:00Z"))
        .containsExactly("timestamp");
  }

  @Test
  void monthsOfDaysAreTheMonthsOfTheRows() throws IOException {
    assertThat(
            results(
                "stats column=x then window duration=1mo then stats column=count,sum then map"
                    + " count=count_sum sum=sum_sum then select columns=count,sum --duration 1d"))
        .isEqualTo(Files.readAllLines(PANDAS.resolve("months.csv")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stats column=x --duration 1h --step 2h | --step 2h is longer than the window's 1h
          stats column=x --duration 1mo --rows 5 | --rows, --duration or --session; give one
          stats column=x --session 1m --duration 1h | --rows, --duration or --session; give one
          stats column=x --rows 10 --step 1mo | --step 1mo is a time
          stats column=x --rows 10 --step 11 | --step must be from 1 to the window's 10 rows
          stats column=x --rows 10 --step 5 --max-wait 1s | --max-wait cannot go with them
          stats column=x --step 5 | --step needs the windows' size
          stats column=x --duration 1h --step 10 | --step 10 is a number of rows
          stats column=x --duration 1h --step 0s | --step must be above 0s
          stats column=x --duration 1mo --step 1h | --step must be whole days or months
          stats column=x --duration 90d --step 1mo | --duration has to be too
          stats column=x --duration 1d --step 1ms | over 100,000 windows
          stats column=x --session 1m --step 1s | --step cannot go with --session
          stats column=x --session 1m --empty keep | --empty is only for windows of --duration
          stats column=x --closed right | --closed is only for windows of --duration
          stats column=x --rows 5 --offset 1h | --offset is only for windows of --duration
          stats column=x --duration 1d --offset 24h | --offset 1d must be shorter
          stats column=x --duration 1y --step 1mo --offset 29d | --offset 29d must be shorter than the step
          stats column=x --duration 90d --offset 1mo | --offset 1mo is in months
          stats column=x --duration 1.5mo | not a whole number of months
          stats column=x --duration 1month | and mo and y for months and years
          cumsum column=x --duration 1h --step 1m | --step is for the run's own windows
          cumsum column=x --duration 1d --empty keep | --empty keep is for the run's own
          window duration=1h then stats column=x then stats column=sum --duration 1d | --duration is for the run's own
          retime every=1d --duration 1d --offset 6h | --offset is for the run's own
          window then stats column=x | window: a window is rows, duration or session
          window duration=1h step=2h then stats column=x | window: step 2h is longer
          window rows=4 step=2 then diff column=x then stats column=diff | diff would get each row once for every window
          window duration=1d then counter column=x then stats column=delta | counter gives rows at times of its own
          stats column=x then window duration=1mo closed=right then stats column=sum --duration 1d --closed right | leave closed=right out here
          stats column=x then retime every=1h then stats column=sum --duration 1d | right before stats
          """)
  void whatMakesNoSenseIsRefusedByName(String words, String message) {
    Finished run = run(words);
    assertThat(run.stderr()).contains(message);
    assertThat(run.status()).isEqualTo(2);
    assertThat(dir.resolve("out.csv")).doesNotExist();
  }

  private List<String> results(String words) throws IOException {
    Finished run = run(words);
    assertThat(run.status()).as(run.stderr()).isZero();
    List<String> lines = Files.readAllLines(dir.resolve("out.csv"));
    Files.delete(dir.resolve("out.csv"));
    return lines.stream()
        .map(line -> line.split(",", 2))
        .map(cells ->
            (cells[0].equals("timestamp") ? cells[0] : OffsetDateTime.parse(cells[0]).toInstant())
                + ","
                + cells[1])
        .toList();
  }

  private Finished run(String words) {
    return InProcess.run(
        "run " + words + " --zone Europe/Berlin --in %s --out %s",
        PANDAS.resolve("readings.csv"),
        dir.resolve("out.csv"));
  }
}
