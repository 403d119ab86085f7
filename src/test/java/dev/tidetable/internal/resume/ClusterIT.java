package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.stream.KafkaStream;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.FlinkCluster;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code flink run} on a real cluster of separate processes. */
@Tag("slow")
@Timeout(600)
class ClusterIT {
  private static final String JAR = FlinkCluster.JOB_JAR.toString();

  @TempDir static Path dir;
  private static FlinkCluster cluster;

  private final SumRun run = new SumRun(TestBroker.shared(), dir);

  @BeforeAll
  static void start() {
    cluster = FlinkCluster.start(dir.resolve("cluster"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aJobOutlivesATaskManagerAndGoesOnFromASavepointAtAnotherParallelism() {
    String first = cluster.run(submission(run.append(300), "-p", "3"));
    run.awaitExact();
    assertRefused(1, "another copy", submission(run));

    Await.until(() -> run.append(30).hasUncommittedResults(), "results in an open transaction");
    cluster.killTaskManager(1);
    cluster.startTaskManager();
    run.append(300).awaitExact();
    String older = cluster.stop(first, dir.resolve("savepoints"));

    String second = cluster.run(submission(run.append(300), "-p", "2", "-s", older));
    run.awaitExact();
    cluster.stop(second, dir.resolve("savepoints"));

    String sums = KafkaFixture.uniqueName("embedded");
    run.builder()
        .output(KafkaStream.of(run.kafka.bootstrap(), sums))
        .state(dir.resolve(sums))
        .build()
        .runToEnd();
    assertThat(results(run.out)).isEqualTo(results(sums));

    assertRefused(1, "older than the results", submission(run, "-s", older));
    run.assertExact();
  }

  @Test
  void submittingAgainResumesAndAnAttachedClientStopsAtTheEnd() {
    String first = cluster.run(submission(run.append(300)));
    run.awaitExact();
    cluster.flink("cancel", first).run().succeeded();

    assertThat(attached(with(submission(run.append(97)), "--until=end")).succeeded().stderr())
        .contains("resuming", "96 rows in");
    run.assertExact();
    assertThat(cluster.list()).doesNotContain(run.name());
  }

  @Test
  void twoInputsAndThreeOutputsOutliveATaskManager() throws IOException {
    SumRun merged = new SumRun(run.kafka, dir, run.kafka.newTopic("second", 2));
    String job = cluster.run(with(submission(merged.append(300), "-p", "3"), "--idle=2s"));
    merged.awaitExact();
    cluster.killTaskManager(2);
    cluster.startTaskManager();
    merged.append(300).awaitExact();
    cluster.flink("cancel", job).run().succeeded();

    Path more = Files.writeString(dir.resolve("more.args"), "--until end\n--idle 0s\n");
    attached(with(submission(merged.append(97), "-p", "2"), "@" + more)).succeeded();
    assertThat(merged.verdicts()).hasSize(3).allMatch(SumRun.Verdict::isExact);
  }

  @Test
  void whatMakesNoSenseOnAClusterIsRefusedByName() {
    assertRefused(2, "--ui makes no sense", with(submission(run), "--ui=8099"));
    assertRefused(2, "--classpath makes no sense", with(submission(run), "--classpath=lib"));
    assertRefused(2, "--until needs an attached", with(submission(run, "-d"), "--until=end"));
    assertRefused(2, "--windows needs an attached", with(submission(run, "-d"), "--windows=1"));
    String[] noState = {JAR, "cumsum", "column=R", "--in", run.kafka.uri(run.in)};
    assertRefused(2, "--out must be a Kafka topic", noState);
    assertRefused(2, "--state is required", with(noState, "--out=" + run.kafka.uri(run.out)));
    assertRefused(2, "\"demo\" makes no sense", JAR, "demo");
    assertThat(run.kafka.topics()).doesNotContain(run.out);
  }

  private static String[] submission(SumRun run, String... flinkOptions) {
    return Stream.concat(Stream.of(with(flinkOptions, JAR)), run.arguments().stream())
        .toArray(String[]::new);
  }

  private static String[] with(String[] words, String last) {
    return Stream.concat(Stream.of(words), Stream.of(last)).toArray(String[]::new);
  }

  private static Processes.Finished attached(String... words) {
    return cluster
        .flink(Stream.concat(Stream.of("run"), Stream.of(words)).toArray(String[]::new))
        .run();
  }

  private static void assertRefused(int status, String message, String... words) {
    Processes.Finished refused = attached(words);
    assertThat(refused.stderr()).contains(message).doesNotContain("\tat ");
    assertThat(refused.status()).isEqualTo(status);
  }

  private Map<String, List<String>> results(String topic) {
    return run.kafka.readCommitted(topic).stream()
        .collect(
            Collectors.groupingBy(
                result -> KafkaFixture.text(result.key()),
                Collectors.mapping(
                    result -> result.timestamp() + KafkaFixture.text(result.value()),
                    Collectors.toList())));
  }
}
