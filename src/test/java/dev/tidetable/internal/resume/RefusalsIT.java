package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.options.StartAt;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.TidetableException;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A start that would repeat or skip results is refused, and told the way out. */
@Timeout(180)
class RefusalsIT {
  private final KafkaFixture kafka = TestBroker.shared();
  @TempDir Path dir;
  private SumRun run;

  @BeforeEach
  void createTopics() {
    run = new SumRun(kafka, dir);
  }

  private static void assertRefused(ProcessorBuilder start, String... words) {
    assertThatThrownBy(() -> start.build().runToEnd())
        .isInstanceOf(TidetableException.class)
        .hasMessageContainingAll(words);
  }

  @Test
  void aLostStateFolderUntilToldToStartOver() throws IOException {
    FileUtils.deleteDirectory(run.append(90).runToEnd().state.toFile());
    assertRefused(run.builder(), "its state is not in", "--fresh");
    run.assertExact();

    assertThat(run.command("--fresh", "--until=end").run().succeeded().stderr())
        .contains("the earlier results stay in " + run.out, "twice");
    assertThat(run.verdict()).isEqualTo(new SumRun.Verdict(90, 0, 90, 0, 0));
  }

  @Test
  void startsWithNoManifestUnlessACrashCameWhileItWasReplaced() throws IOException {
    Path other = Files.createDirectories(run.state.resolve("savepoint-1"));
    Path manifest = run.append(90).runToEnd().state.resolve("run.json");
    Files.delete(manifest);
    assertRefused(run.append(90).builder(), "has no run.json", "start-1");

    Path marker = Files.createFile(run.state.resolve("run.json.replacing"));
    run.runToEnd().assertExact();
    assertThat(marker).doesNotExist();
    assertThat(other).exists();
  }

  @Test
  void aSavepointOlderThanTheOutput() throws IOException {
    Path old = dir.resolve("old");
    FileUtils.copy(
        StateFolder.locate(run.append(90).runToEnd().newestSnapshot()),
        StateFolder.locate(old.toString()),
        false);
    run.append(90).runToEnd().append(90);

    assertRefused(run.builder().rows(7).restore(old.toString()), "older than the results");
    assertRefused(
        run.builder().restore(dir.toString()), "no savepoint or checkpoint at", "--restore latest");
    run.runToEnd().assertExact();
  }

  @Test
  void otherSettingsUntilToldToRestore() throws IOException {
    assertRefused(run.append(90).builder().restore("latest"), "no savepoint or checkpoint in");
    run.runToEnd().append(90);
    assertRefused(run.builder().rows(7), "other settings", "--restore latest");
    assertRefused(
        run.builder(SumRun.builtin("cumsum", "column=R", "as=total")), "parameters", "total");
    assertRefused(
        run.builder(SumRun.builtin("cummax", "column=R")).restore("latest"),
        "another run",
        "cummax");
    assertRefused(run.builder().groupBy("R").restore("latest"), "another run", "--group-by");
    run.builder().rows(7).restore("latest").build().runToEnd();

    Path savepoint = Path.of(URI.create(run.append(90).newestSnapshot()));
    Path kept = Files.move(savepoint, dir.resolve("kept"));
    FileUtils.deleteDirectory(run.state.toFile());
    run.builder().rows(3).restore(kept.toString()).build().runToEnd();
    run.assertExact();
    assertThat(kept.resolve("_metadata")).exists();
  }

  @Test
  void unreadRowsThatExpiredAndTopicsThatWereDeleted() {
    run.append(120).runToEnd().append(120).expire(1, 41);
    assertRefused(run.builder(), "unread rows", "partition 1", "offset 40", "--fresh");

    kafka.deleteTopic(run.ledger());
    assertRefused(run.builder(), "has committed is gone", "--fresh");

    kafka.deleteTopic(run.out);
    assertRefused(run.builder(), "output topic", "was deleted", "--fresh");

    kafka.deleteTopic(run.in);
    kafka.createTopic(run.in, SumRun.PARTITIONS, Map.of());
    assertRefused(run.append(300).builder(), "input topic", "made again", "missing");
  }

  @Test
  void stateFromBeforeAFreshStartElsewhere() {
    run.append(90).runToEnd().builder().state(dir.resolve("other")).fresh().build().runToEnd();
    assertRefused(run.builder(), "from before its last --fresh");

    try (StateFolder other = new StateFolder(dir.resolve("other").toString())) {
      run.append(90).builder().restore(other.newestSnapshot()).build().runToEnd();
    }
    assertThat(run.append(90).runToEnd().verdict()).isEqualTo(new SumRun.Verdict(270, 0, 90, 0, 0));
  }

  @Test
  void theEndStaysWhereItWasThoughTheFolderIsLostBeforeAnyResult() throws IOException {
    ProcessorBuilder fromEnd = run.append(24).builder().from(StartAt.END);
    fromEnd.build().runToEnd();
    FileUtils.deleteDirectory(run.state.toFile());

    run.append(36);
    assertThat(fromEnd.build().runToEnd().rowsOut()).isEqualTo(36);
  }

  @Test
  void aRunThatWasDrained() {
    ProcessorBuilder hourly = run.append(90).builder().duration(Duration.ofHours(1));
    assertThat(hourly.build().runToEnd().openWindows()).isEqualTo(SumRun.KEYS);
    assertThat(run.committedResults()).isZero();
    hourly.build().drain();
    run.assertExact();
    assertRefused(hourly, "finished for good", "--fresh");
    assertRefused(
        hourly.state(dir.resolve("other")).restore(run.newestSnapshot()), "finished for good");
  }

  @Test
  void aSecondCopyFromAnyFolder() {
    try (EventStreamProcessor first = run.append(90).builder().build().start()) {
      run.awaitExact();
      assertRefused(run.builder(), "another copy");
      assertRefused(
          run.builder().state(dir.resolve("second")).fresh(), "another copy", "--name and --out");
      run.append(90).awaitExact();
      assertThat(first.stop().rowsIn()).isEqualTo(179);
    }
  }

  @Test
  void stateOfALaterFormat() throws IOException {
    Files.writeString(Files.createDirectory(run.state).resolve("run.json"), "{\"format\":3}");
    assertRefused(run.builder(), "format version 3", "version 2");
  }

  @Test
  void aMisspeltTopicOrAWrongPortAndNothingIsCreated() {
    KafkaStream out = KafkaStream.of(kafka.bootstrap(), run.out);
    StreamFunction<?> sum = SumRun.builtin("cumsum", "column=R");
    KafkaStream misspelt = KafkaStream.of(kafka.bootstrap(), run.in + "s");
    assertRefused(
        EventStreamProcessor.builder(misspelt, sum).output(out).state(run.state),
        "no topic",
        "did you mean");

    String closed = "127.0.0.1:" + Processes.freePort();
    Instant begin = Instant.now();
    assertRefused(
        EventStreamProcessor.builder(KafkaStream.of(closed, run.in), sum)
            .output(out)
            .state(run.state),
        "no Kafka broker answers at " + closed);
    assertThat(Duration.between(begin, Instant.now())).isLessThan(Duration.ofSeconds(15));
    assertThat(kafka.topics()).doesNotContain(run.in + "s", run.out);
    assertThat(run.state).doesNotExist();
  }
}
