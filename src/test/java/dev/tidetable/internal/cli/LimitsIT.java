package dev.tidetable.internal.cli;

import static dev.tidetable.internal.cli.InProcess.words;
import static dev.tidetable.testing.KafkaFixture.event;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Past a limit, the command line names it, in a fixed heap and with nothing written. */
class LimitsIT {
  @TempDir Path dir;

  @Test
  void eventsPastAFixedLimitAreRejectedByName() {
    TestBroker kafka = TestBroker.shared();
    String topic = kafka.newTopic("limits", 1);
    String fields =
        IntStream.range(0, 10_000).mapToObj("\"c%d\":1"::formatted).collect(joining(","));
    kafka.produce(
        Stream.of(
                "\"x\":1",
                fields,
                "\"a\":{".repeat(64) + "\"a\":1" + "}".repeat(64),
                "\"a\":\"" + "x".repeat(16 << 20) + "\"")
            .map(rest -> event(topic, 0, 0, null, "{\"t\":\"2024-01-01\"," + rest + "}"))
            .toList());
    kafka.produce(List.of(event(topic, 0, 0, null, "{\"t\":\"2262-01-01\",\"x\":2}")));
    Finished read = cli("512m", words("read %s --time t", kafka.uri(topic))).succeeded();
    assertThat(read.stdout()).isEqualTo("timestamp,x,key\n2024-01-01T00:00:00Z,1,\"\"\n");
    assertThat(read.stderr()).contains("10,000", "64 levels", "16 MB", "1678 to 2261");
  }

  @Test
  void aLinePastTheLimitIsRefusedByName() throws IOException {
    Files.writeString(dir.resolve("in.csv"), "t,x\n2024-01-01," + "x".repeat(16 << 20));
    assertRefused(cli("512m", words("write in.csv out.csv")), "16 MB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cumsum column=x --group-by x", "spectrum column=x rate=1 --duration 1d"})
  void whatDoesNotFitASmallHeapIsRefusedByName(String run) throws IOException {
    fillHeap(run, "48m", 3_000_000);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"cumsum column=x --group-by x", "spectrum column=x rate=1 --duration 1d"})
  void whatDoesNotFitHalfAGigabyteIsRefusedByName(String run) throws IOException {
    fillHeap(run, "512m", 25_000_000);
  }

  @ParameterizedTest
  @CsvSource({
    "stats column=x --duration 1mo, 1 out",
    "cumsum column=x then stats column=sum --rows 5000000, 1 out",
    "cumsum column=x --duration 1d, '3,000,000 out'",
    "cumsum column=x --rows 5000000, '3,000,000 out'"
  })
  void aggregatesAndRowWiseStepsHoldNoWindowOfRows(String run, String results) throws IOException {
    assertThat(onCountedRows(run, "64m", 3_000_000).succeeded().stderr())
        .contains(" in, " + results);
    long sum = 2_999_999L * 3_000_000 / 2;
    try (Stream<String> lines = Files.lines(dir.resolve("out.csv"))) {
      assertThat(lines.reduce((earlier, later) -> later).orElseThrow()).contains("," + sum);
    }
  }

  private void fillHeap(String run, String heap, int rows) throws IOException {
    assertRefused(onCountedRows(run, heap, rows), "limit of the heap");
  }

  private Finished onCountedRows(String run, String heap, int rows) throws IOException {
    try (Writer out = Files.newBufferedWriter(dir.resolve("in.csv"))) {
      out.write("t,x\n");
      for (int row = 0; row < rows; row++) {
        out.write("2024-01-01," + row + "\n");
      }
    }
    return cli(heap, words("run " + run + " --in in.csv --out out.csv"));
  }

  /** With the launcher's collector, on which it depends how a heap fills. */
  private Finished cli(String heap, List<String> words) {
    return Processes.cli(words)
        .onlyJvmOptions(List.of("-Xmx" + heap, "-XX:+UseParallelGC"))
        .in(dir)
        .run();
  }

  private void assertRefused(Finished command, String limit) {
    assertThat(command.stderr()).contains(limit).hasLineCount(1);
    assertThat(command.status()).isEqualTo(1);
    assertThat(dir.toFile().list()).containsExactly("in.csv");
  }
}
