package dev.tidetable.internal.cli;

import static dev.tidetable.internal.cli.InProcess.words;
import static dev.tidetable.testing.KafkaFixture.event;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code read} prints, in pipes and on a terminal. */
class ReadIT {
  private final TestBroker kafka = TestBroker.shared();
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --limit 2 --columns y,x                      | timestamp,y,x 00Z,0,0 01Z,-1,1
          --from -2 --columns x                        | timestamp,x 08Z,8 09Z,9
          --from 1970-01-01T00:00:03Z --to 1970-01-01T00:00:05Z | timestamp,x,y,key 03Z,3,-3,k 04Z,4,-4,k
          --from end                                   | timestamp,x,y,key
          --limit 1 --columns timestamp                | timestamp 00Z
          """)
  void partsOfATopicComeInTimeOrder(String options, String expected) {
    String topic = kafka.newTopic("parts", 2);
    kafka.produceCommitted(
        IntStream.range(0, 10)
            .mapToObj(
                i -> event(topic, i % 2, i * 1000L, "k", "{\"x\":" + i + ",\"y\":" + -i + "}"))
            .toList());
    Finished read = Processes.cli(words("read %s " + options, kafka.uri(topic))).run().succeeded();
    assertThat(read.stdout().replace("1970-01-01T00:00:", "").lines())
        .containsExactly(expected.split(" "));
    assertThat(read.stderr()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"''", "--time t"})
  void theLastRowsAreTheLatestWhereverTheyLie(String options) {
    String topic = kafka.newTopic("last", 1);
    kafka.produceCommitted(
        IntStream.of(1, 9, 2, 8, 3, 4, 5, 6)
            .mapToObj(i ->
                event(
                    topic,
                    0,
                    i * 1000L,
                    "k",
                    "{\"t\":" + (1_700_000_000 + i) + ",\"x\":" + i + "}"))
            .toList());
    Finished read =
        Processes.cli(words(("read %s --from -3 --columns x " + options).strip(), kafka.uri(topic)))
            .run()
            .succeeded();
    assertThat(read.stdout().lines().map(line -> line.replaceFirst(".*,", "")))
        .containsExactly("x", "6", "8", "9");
  }

  @Test
  void aBacklogOfLargeEventsIsReadInAHeapSmallerThanIt() {
    String topic = kafka.newTopic("large", 1);
    String body = "{\"text\":\"" + "x".repeat(10_000) + "\"}";
    try (var producer = kafka.producer(Map.of("compression.type", "lz4", "batch.size", 200_000))) {
      IntStream.range(0, 20_000)
          .mapToObj(i -> event(topic, 0, i, "k" + i, body))
          .forEach(producer::send);
    }
    Finished read =
        Processes.cli("read", kafka.uri(topic), "--limit", "1").jvmOptions("-Xmx128m").run();
    assertThat(read.succeeded().stdout()).endsWith("xx,k0\n");
  }

  @Test
  void followingShowsNewRowsUntilASignal() {
    String topic = kafka.newTopic("follow", 1);
    produce(topic, "{\"x\":1}");
    try (CliProcess read =
        Processes.cli(words("read %s --follow --format jsonl", kafka.uri(topic))).start()) {
      read.awaitStdout("\"x\":1");
      produce(topic, "{\"x\":2,\"late\":true}");
      read.awaitStdout("\"x\":2,\"late\":true");
      assertThat(read.sigterm().awaitExit()).isZero();
      assertThat(read.stdout()).hasLineCount(2);
    }
  }

  @Test
  void endlessCsvStopsAtANewColumnAndNamesAFormatThatTakesIt() {
    String topic = kafka.newTopic("follow", 1);
    produce(topic, "{\"x\":1}");
    try (CliProcess read = Processes.cli(words("read %s --follow", kafka.uri(topic))).start()) {
      read.awaitStdout("Z,1,");
      produce(topic, "{\"x\":2,\"late\":true}");
      assertThat(read.awaitExit()).isEqualTo(1);
      assertThat(read.stderr()).contains("\"late\"", "--format jsonl");
    }
  }

  @Test
  void aClosedPipeEndsItQuietlyAlsoWhileFollowing() throws Exception {
    Path file = Files.writeString(dir.resolve("in.csv"), "t,x\n" + "2024-01-01,1\n".repeat(50_000));
    String topic = kafka.newTopic("pipe", 1);
    produce(topic, "{\"x\":1}");
    for (List<String> words :
        List.of(words("read %s", file), words("read %s --follow", kafka.uri(topic)))) {
      try (CliProcess pipeline = Processes.cli(words).redirected("| head -1").start()) {
        pipeline.awaitStdout("timestamp,x");
        Await.until(
            () -> {
              produce(topic, "{\"x\":1}");
              return !pipeline.isAlive();
            },
            "the end of " + words);
        assertThat(pipeline.awaitExit()).isZero();
        assertThat(pipeline.stderr()).isEmpty();
      }
    }
  }

  @Test
  void badEventsAreToldOfOrKeptOrStopIt() {
    String topic = kafka.newTopic("bad", 1);
    produce(topic, "{\"x\":1}", "{\"x\":", "{\"x\":3}");
    Path bad = dir.resolve("bad.jsonl");
    Finished read = Processes.cli(words("read %s --rejected %s", kafka.uri(topic), bad)).run();
    assertThat(read.succeeded().stdout()).hasLineCount(3);
    assertThat(read.stderr()).contains("offset 1", "1 rejected");
    assertThat(bad).content().hasLineCount(1).contains("\"event\":\"{\\\"x\\\":\"");
    Finished strict = InProcess.run("preview %s --on-error fail", kafka.uri(topic));
    assertThat(strict.stderr()).contains("offset 1", "--on-error reject");
    assertThat(strict.status()).isEqualTo(1);
  }

  @Test
  void aTerminalGetsATableInWhichEscapesAreSpeltOut() {
    Finished read =
        Processes.cli("read", "-")
            .jvmOptions("-Dtidetable.stdoutIsTerminal=true")
            .stdin("t,note,x\n2024-01-01,\u001b[2Jgone,1\n2024-01-02,ok,20\n")
            .run();
    assertThat(read.stdout()).contains("[2Jgone").doesNotContain("\u001b", ",");
    assertThat(read.stdout().lines().map(String::length).distinct()).hasSize(1);
  }

  private void produce(String topic, String... values) {
    long now = System.currentTimeMillis();
    kafka.produce(Stream.of(values).map(value -> event(topic, 0, now, null, value)).toList());
  }
}
