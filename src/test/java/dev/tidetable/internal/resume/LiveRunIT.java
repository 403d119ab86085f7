package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a running job shows of itself, and what it takes up. */
@Timeout(180)
class LiveRunIT {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final KafkaFixture kafka = TestBroker.shared();
  @TempDir Path dir;
  private SumRun run;

  @BeforeEach
  void createTopics() {
    run = new SumRun(kafka, dir);
  }

  @Test
  void showsItsStatusOffsetsMetricsAndStateAndListensOnLoopbackOnly() throws IOException {
    int port = Processes.freePort();
    try (CliProcess job = run.append(120).command("--ui=" + port, "--parallelism=1").start()) {
      job.awaitStderr("http://127.0.0.1:" + port);
      run.awaitExact();
      awaitCommittedOffsets();

      assertThat(fetch(port, "/")).contains("Flink");
      Map<String, String> expected =
          Map.of(
              "rowsIn",
              "119",
              "rowsOut",
              "119",
              "late",
              "0",
              "rejected",
              "1",
              "waiting",
              "0",
              "groups",
              "12");
      Await.until(
          () -> metrics(port).entrySet().containsAll(expected.entrySet()),
          Await.PATIENCE,
          () -> "metrics: " + metrics(port));
      assertThat(Long.parseLong(metrics(port).get("lagMillis"))).isPositive();

      JsonNode state =
          JSON.readTree(
              Processes.cli("state", run.state.toString(), "--group", "k1")
                  .run()
                  .succeeded()
                  .stdout());
      assertThat(state.path("position").toString()).isEqualTo("{\"0\":40,\"1\":40,\"2\":40}");
      assertThat(state.at("/counts/rowsOut").asInt()).isEqualTo(119);
      assertThat(state.path("groups")).hasSize(1);
      long sum = IntStream.range(0, 10).mapToLong(row -> SumRun.value(1 + 12 * row)).sum();
      assertThat(state.at("/groups/0/state").toString()).contains(String.valueOf(sum));

      job.awaitStderr("119 rows in, 119 out");
      assertThat(job.stderr()).contains("12 groups", "1 rejected", "behind");
      if (Files.isDirectory(Path.of("/proc/self/net"))) {
        assertThat(listeningAddresses(job.pid()))
            .isNotEmpty()
            .allMatch(at -> at.endsWith("0100007F"));
      }
    }
  }

  @Test
  void anIdleJobTakesNoMoreRoom() {
    ProcessorBuilder eager = run.append(120).builder().checkpointEvery(Duration.ofMillis(50));
    try (EventStreamProcessor job = eager.build()) {
      job.start();
      run.awaitExact();
      awaitCommittedOffsets();
      Await.sleep(Duration.ofMillis(500));
      List<Object> before = onTheBroker();
      long offsetRecords = offsetRecords();
      long first = checkpointNumber();
      Await.until(() -> checkpointNumber() > first + 30, "thirty checkpoints");
      assertThat(onTheBroker()).isEqualTo(before);
      assertThat(offsetRecords()).isPositive().isEqualTo(offsetRecords);
      Path checkpoints = Path.of(URI.create(run.newestSnapshot())).getParent();
      Await.until(() -> checkpoints.toFile().list().length < 8, "old checkpoints to be deleted");
    }
  }

  @Test
  void tooManyGroupsForTheHeapAreRefused() {
    assertRefusedInASmallHeap("--group-by=key");
  }

  @Test
  @Tag("slow")
  void tooManyWaitingRowsForTheHeapAreRefused() {
    assertRefusedInASmallHeap("--rows=1000000", "--max-wait=1h");
  }

  private void assertRefusedInASmallHeap(String... options) {
    String padding = "x".repeat(200);
    try (var producer = kafka.producer(Map.of("compression.type", "lz4", "batch.size", 200_000))) {
      IntStream.range(0, 500_000)
          .mapToObj(i -> KafkaFixture.event(run.in, 0, 1000 + i, padding + i, "{\"R\":1}"))
          .forEach(producer::send);
    }
    List<String> words = new ArrayList<>(List.of("run", "cumsum", "column=R"));
    words.addAll(List.of(options));
    words.addAll(List.of("--in", kafka.uri(run.in), "--out", kafka.uri(run.out)));
    Processes.Finished refused =
        Processes.cli(words)
            .in(dir)
            .onlyJvmOptions(List.of("-Xmx128m", "-XX:+UseParallelGC", "-XX:TieredStopAtLevel=1"))
            // The default parallelism is then the same on every machine, and a large one's.
            .jvmOptions("-XX:ActiveProcessorCount=8")
            .run();
    assertThat(refused.stderr()).contains("past the limit of the heap", "-Xmx");
    assertThat(refused.stderr()).doesNotContain("OutOfMemoryError");
    assertThat(refused.status()).isEqualTo(1);
  }

  private long checkpointNumber() {
    return Long.parseLong(run.newestSnapshot().replaceAll(".*chk-", ""));
  }

  private List<Object> onTheBroker() {
    return List.of(
        run.ends(run.out, "read_uncommitted"),
        run.ends(run.ledger(), "read_uncommitted"),
        run.transactions().size());
  }

  private long offsetRecords() {
    return kafka.readCommitted("__consumer_offsets").stream()
        .filter(entry -> String.valueOf(KafkaFixture.text(entry.key())).contains(run.name()))
        .count();
  }

  private void awaitCommittedOffsets() {
    Map<TopicPartition, Long> ends = run.ends(run.in, "read_committed");
    Await.until(() -> run.committedOffsets().equals(ends), "committed offsets");
  }

  private static Map<String, String> metrics(int port) {
    String job = "/jobs/" + json(port, "/jobs").at("/jobs/0/id").asText();
    String path = job + "/vertices/" + json(port, job).at("/vertices/0/id").asText() + "/metrics";
    String ours =
        json(port, path).findValuesAsText("id").stream()
            .filter(id -> id.contains(".tidetable."))
            .collect(Collectors.joining(","));
    Map<String, String> values = new HashMap<>();
    for (JsonNode metric : json(port, path + "?get=" + ours)) {
      values.put(metric.path("id").asText().replaceAll(".*\\.", ""), metric.path("value").asText());
    }
    return values;
  }

  private static JsonNode json(int port, String path) {
    return Await.result(() -> JSON.readTree(fetch(port, path)));
  }

  private static String fetch(int port, String path) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + port + path);
    try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return KafkaFixture.text(in.readAllBytes());
    }
  }

  /** As Linux lists them, in hexadecimal with the bytes reversed. */
  private static List<String> listeningAddresses(long pid) throws IOException {
    Path process = Path.of("/proc", String.valueOf(pid));
    List<String> open = new ArrayList<>();
    for (String descriptor : process.resolve("fd").toFile().list()) {
      try {
        open.add(Files.readSymbolicLink(process.resolve("fd").resolve(descriptor)).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        // A listening socket stays open.
      }
    }
    return Stream.of(process.resolve("net/tcp"), process.resolve("net/tcp6"))
        .filter(Files::exists)
        .flatMap(table -> Await.result(() -> Files.readAllLines(table)).stream())
        .map(line -> line.strip().split(" +", -1))
        .filter(cells -> cells[3].equals("0A") && open.contains("socket:[" + cells[9] + "]"))
        .map(cells -> cells[1].replaceAll(":.*", ""))
        .toList();
  }
}
