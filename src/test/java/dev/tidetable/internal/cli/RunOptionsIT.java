package dev.tidetable.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options of {@code run} as they are typed, on generated readings five minutes apart. */
class RunOptionsIT {
  private static final int ROWS = 1500;

  private final TestBroker kafka = TestBroker.shared();
  private final String in = kafka.uri(KafkaFixture.uniqueName("readings"));
  private final String out = kafka.uri(KafkaFixture.uniqueName("results"));
  @TempDir Path dir;
  private Path file;

  @BeforeEach
  void writeReadings() throws IOException {
    Random random = new Random(6);
    List<String> lines = new ArrayList<>(List.of("time;value"));
    for (int row = 0; row < ROWS; row++) {
      lines.add(
          Instant.parse("2024-01-01T00:00:00Z").plusSeconds(300L * row)
              + ";"
              + (80 + random.nextGaussian() + (row % 400 == 399 ? 20 : 0)));
    }
    file = Files.write(dir.resolve("readings.csv"), lines);
    InProcess.run("write %s %s --delimiter ;", file, in).succeeded();
  }

  @ParameterizedTest
  @CsvSource({
    "stats column=value --duration 1d, 6",
    "zscore column=value length=288 keep=all then filter where=abs(zscore)>4, 3",
    "lowpass column=value cutoff=0.05 rate=1 order=4, 1500"
  })
  void builtInsGiveTheSameOnAFileAndBetweenTopics(String function, int rows) throws IOException {
    Path onFile = dir.resolve("results.csv");
    InProcess.run("run " + function + " --in %s --out %s", file, onFile).succeeded();
    between(function + " --until end --drain").succeeded();
    assertThat(results().replaceAll("(?m),(key|\"\")$", ""))
        .isEqualTo(Files.readString(onFile))
        .hasLineCount(1 + rows);
  }

  @Test
  void windowsAreCountedFromWhereTheLastRunEnded() {
    for (int run = 1; run <= 2; run++) {
      assertThat(between("cumsum column=value --rows 100 --windows 3").succeeded().stderr())
          .contains("300 out, 3 windows");
      assertThat(results()).hasLineCount(1 + 300 * run);
    }
  }

  @Test
  void lateAndFutureRowsAreRejectedOnRequest() throws IOException {
    between("cumsum column=value --until end").succeeded();
    Files.writeString(
        file, "time,value\n2024-01-01T00:00:01Z,1\n" + Instant.now().plusSeconds(600) + ",2\n");
    InProcess.run("write %s %s", file, in).succeeded();
    assertThat(
            between(
                    "cumsum column=value --until end --late reject --max-ahead 1m --on-error"
                        + " reject")
                .succeeded()
                .stderr())
        .contains("0 out", "2 rejected", "1 late");
    assertThat(between("cumsum column=value keep=all --until end").stderr())
        .contains("\"column=value\", not \"column=value keep=all\"");
  }

  @Test
  void aCleanRunEmptiesTheRejectedFileOfAnEarlierOne() throws IOException {
    Path rejected =
        Files.writeString(dir.resolve("bad.csv"), "timestamp,reason\n2024-01-01T00:00:00Z,stale\n");
    InProcess.run("run cumsum column=value --in %s --rejected %s", file, rejected).succeeded();
    assertThat(rejected).content().doesNotContain("stale");
  }

  @Test
  void stateSaysThatAnUngroupedRunHasNoGroups() {
    between("cumsum column=value --windows 1").succeeded();
    assertThat(InProcess.run("state %s --group x", dir.resolve("state")).stderr())
        .contains("no --group-by");
  }

  @Test
  void aRunThatLeavesTimeWindowsOpenSaysWhatClosesThem() {
    assertThat(between("stats column=value --duration 1d --until end").succeeded().stderr())
        .contains("1 open window", "a later row or --drain");
  }

  private String results() {
    return Processes.cli("read", out).run().succeeded().stdout();
  }

  private Processes.Finished between(String words) {
    return InProcess.run(
        "run " + words + " --in %s --out %s --state %s", in, out, dir.resolve("state"));
  }
}
