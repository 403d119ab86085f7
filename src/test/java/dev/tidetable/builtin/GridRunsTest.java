package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** retime, pivot and unpack as steps of a run. */
class GridRunsTest {
  private Jobs jobs;
  private Path readings;

  @BeforeEach
  void saveInput(@TempDir Path dir) {
    jobs = new Jobs(dir);
    readings = jobs.file("readings.csv", "timestamp,site,name,x,wave", "T0,1,a,1,\"[1,2]\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retime every=0s                            | retime: every must be above 0
          retime every=1s maxgap=-1s                 | maxgap
          retime every=1s method=lineal              | "linear"
          retime every=1s column=y                   | no column "y"
          retime every=1s column=x,x                 | names "x" twice
          retime every=1s column=site                | retime: column cannot have "site"
          retime every=1s then diff column=name      | diff: no column "name"
          pivot by=name column=x                     | names=... is missing
          pivot by=name column=x names=              | names needs the names
          pivot by=nmae column=x names=a             | no column "nmae"
          pivot by=site column=x names=1             | pivot: by cannot have "site"
          pivot by=name column=x names=site          | pivot: names cannot have "site"
          pivot by=name column=x names=key           | names cannot have "key"
          pivot by=name column=x names=timestamp     | cannot be named "timestamp"
          pivot by=name column=name names=a          | by and column both name "name"
          pivot by=name column=x names=a then diff column=x | diff: no column "x"
          unpack column=wave rate=0                  | rate must be a number above 0
          unpack column=waev rate=1                  | no column "waev"
          map y=x then unpack column=y rate=1        | column "y" is long, but arrays
          """)
  void refusesAMistakeBeforeAnyRow(String steps, String message) {
    assertThatThrownBy(() -> jobs.run(jobs.of(steps, readings).groupBy("site")))
        .hasMessageContaining(message)
        .hasMessageNotContaining("on the window");
  }

  @Test
  void twoInputsOrLongFormLandOnOneGrid() {
    Path sun =
        jobs.file("sun.csv", "timestamp,sun", "T0,10", "T1,20", "T2,40", "T3,50", "T4,10", "T5,10");
    Path meter = jobs.file("meter.csv", "timestamp,power", "T0,2", "T4,6");
    Path both =
        jobs.file(
            "both.csv",
            "timestamp,name,x",
            "T0,sun,10",
            "T0,power,2",
            "T1,sun,20",
            "T2,sun,40",
            "T3,sun,50",
            "T4,power,6",
            "T4,sun,10",
            "T5,sun,10");
    String steps = "retime every=2s method=linear then map ratio=power/sun";
    assertThat(jobs.run(jobs.of(steps, sun, meter)))
        .containsExactly(
            "timestamp,sun,power,ratio", "T0,10.0,2.0,0.2", "T2,40.0,4.0,0.1", "T4,10.0,6.0,0.6")
        .isEqualTo(jobs.run(jobs.of("pivot by=name column=x names=sun,power then " + steps, both)));
  }

  @Test
  void eachGroupHasItsOwnPointsAndWindowsAreCutFromThem() {
    Path meters =
        jobs.file("meters.csv", "timestamp,id,x", "T0,1,0", "T3,2,30", "T5,2,50", "T7,1,7");
    assertThat(
            jobs.run(
                jobs.of(
                        "retime every=1s method=linear then stats column=x then select"
                            + " columns=count,sum",
                        meters)
                    .groupBy("id")
                    .duration(Duration.ofSeconds(4))))
        .containsExactlyInAnyOrder(
            "timestamp,id,count,sum", "T0,1,4,6.0", "T4,1,4,22.0", "T0,2,1,30.0", "T4,2,2,90.0");
  }

  @Test
  void rowWindowsCountSamples() {
    Path events = jobs.file("events.csv", "timestamp,x", "T0,\"[1,2,3]\"", "T3,\"[4,5,6]\"");
    assertThat(
            jobs.run(
                jobs.of(
                        "unpack column=x rate=1 then stats column=x then select columns=sum",
                        events)
                    .rows(2)))
        .containsExactly("timestamp,sum", "T1,3.0", "T3,7.0", "T5,11.0");
  }

  @Test
  void aLiveRunGivesUpOnAColumnThatHasStoppedWithNoFurtherRow() {
    TestStream in = TestStream.at(TimedCalls.second(20));
    InMemoryStream out = InMemoryStream.create().rows(1000);
    try (var run =
        Jobs.of("retime every=10s method=linear maxgap=1m", Map.of("in", in)).output(out).build()) {
      run.start();
      in.writeTimetable(TimedCalls.rows("a b", "0 0 7", "20 4 -"));
      in.advanceClock(Duration.ofSeconds(30));
      assertThat(out.readTimetable().column("a").toList()).containsExactly(0.0);
      in.advanceClock(Duration.ofSeconds(30));
      assertThat(out.readTimetable().column("a").toList()).containsExactly(2.0, 4.0);
    }
  }

  @Test
  void unpackHasToFollowAsof() {
    Path limits = jobs.file("limits.csv", "timestamp,high", "T0,5");
    assertThat(
            jobs.run(
                jobs.of(
                    "asof with=limits then unpack column=wave rate=1 then select columns=wave,high",
                    readings,
                    limits)))
        .containsExactly("timestamp,wave,high", "T0,1.0,5", "T1,2.0,5");
    assertThatThrownBy(() ->
            jobs.run(jobs.of("unpack column=wave rate=1 then asof with=limits", readings, limits)))
        .hasMessageContaining("put it after asof");
  }
}
