package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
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
