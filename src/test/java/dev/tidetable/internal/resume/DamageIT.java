package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.table.TidetableException;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Stored files with a bit flipped or their end cut off are named, and never trusted. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamageIT {
  /** Enough waiting rows, or results in a journal, for Flink to store them in files. */
  private static final int EVENTS = 3000;

  private final Random random = new Random(20240131);
  @TempDir Path dir;
  private SumRun run;

  @BeforeEach
  void createTopics() {
    run = new SumRun(TestBroker.shared(), dir);
  }

  @Test
  void aCheckpointAfterAKillGivesWayToTheOneBefore() throws IOException {
    Processes.Launch launch = run.append(EVENTS).command("--checkpoint-every=200ms");
    try (CliProcess job = launch.start()) {
      run.awaitExact();
      long committed = checkpointNumber();
      Await.until(() -> checkpointNumber() > committed + 1, "two checkpoints with no results");
      job.sigkill();
    }
    Path metadata = folderOf(run.newestSnapshot()).resolve("_metadata");
    byte[] intact = Files.readAllBytes(metadata);
    run.append(90);
    String advice = "";
    for (byte[] damaged : damaged(intact, 3)) {
      Files.write(metadata, damaged);
      advice = refusal(run.builder(), metadata);
    }

    Processes.Finished shown = Processes.cli("state", run.state.toString()).run();
    assertThat(shown.status()).isEqualTo(1);
    assertThat(shown.stderr()).contains(metadata + " is damaged");

    Matcher older = Pattern.compile("--restore (\\S+),").matcher(advice);
    assertThat(older.find()).as(advice).isTrue();
    run.builder().restore(older.group(1)).build().runToEnd();
    run.assertExact();
  }

  @Test
  void everyFileOfASavepointUntilItIsPutBack() throws IOException {
    try (EventStreamProcessor job = holdingRows().build().start()) {
      run.append(EVENTS);
      Await.until(
          () -> job.summary().rowsIn() + job.summary().rejected() == EVENTS, "all the events");
    }
    List<Path> files = filesOf(run.newestSnapshot());
    assertThat(files).hasSizeGreaterThan(1);
    for (Path file : files) {
      byte[] intact = Files.readAllBytes(file);
      for (byte[] damaged : damaged(intact, 2)) {
        Files.write(file, damaged);
        assertThat(refusal(holdingRows(), file))
            .contains("from a copy", "--fresh, which writes the earlier results again");
      }
      // What "tidetable state" calls is quick enough for many more places.
      for (byte[] damaged : damaged(intact, 300)) {
        Files.write(file, damaged);
        assertThatThrownBy(run::stored).hasMessageStartingWith(file + " is damaged: ");
      }
      Files.write(file, intact);
    }
    Path rows = files.stream().filter(file -> !file.endsWith("_metadata")).findAny().orElseThrow();
    Path aside = Files.move(rows, dir.resolve("aside"));
    assertThat(refusal(holdingRows(), rows.getParent()))
        .contains(rows.getFileName() + " is missing");
    Files.move(aside, rows);

    holdingRows().build().runToEnd();
    run.assertExact();
  }

  @Test
  void aFreshStartNeedsNothingThatIsDamaged() throws IOException {
    Path metadata = folderOf(run.append(90).runToEnd().newestSnapshot()).resolve("_metadata");
    Files.write(metadata, new byte[0]);
    Files.write(run.state.resolve("run.json"), new byte[0]);
    refusal(run.builder(), metadata);

    run.builder().fresh().build().runToEnd();
    assertThat(run.verdict()).isEqualTo(new SumRun.Verdict(90, 0, 90, 0, 0));
  }

  @Test
  void theManifestIsPutBackFromTheLedger() throws IOException {
    Path manifest = run.append(90).runToEnd().state.resolve("run.json");
    byte[] intact = Files.readAllBytes(manifest);
    for (int bit = 0; bit < intact.length * Byte.SIZE; bit++) {
      for (byte[] damaged : List.of(flipped(intact, bit), Arrays.copyOf(intact, bit / Byte.SIZE))) {
        assertThatThrownBy(() -> Manifest.parse(damaged, "run.json"))
            .hasMessageStartingWith("run.json is damaged");
      }
    }

    Files.writeString(manifest, Files.readString(manifest).replace("\"R\"", "\"S\""));
    assertThat(run.append(90).command("--until=end").run().succeeded().stderr())
        .contains(manifest + " is damaged", run.ledger());
    run.assertExact();
    assertThat(manifest).hasBinaryContent(intact);
  }

  @Test
  void aJobThatRestartsByItselfChecksItsCheckpoint() throws Exception {
    try (TestCluster cluster = new TestCluster();
        EventStreamProcessor job =
            run.append(EVENTS).builder().checkpointEvery(Duration.ofMinutes(10)).build().start()) {
      Await.until(() -> job.summary().rowsOut() > EVENTS * 0.9, "results for the journal");
      JobID id = cluster.flink.listJobs().get().iterator().next().getJobId();
      Path journal =
          filesOf(cluster.flink.triggerCheckpoint(id).get()).stream()
              .filter(file -> !file.endsWith("_metadata"))
              .findFirst()
              .orElseThrow();
      Files.write(journal, flipped(Files.readAllBytes(journal), 80_000));

      cluster.replaceTaskManager();
      assertThatThrownBy(job::await)
          .isInstanceOf(TidetableException.class)
          .hasMessageContaining(journal + " is damaged");
    }
  }

  @Test
  @Tag("slow")
  void anOlderCheckpointIsNotOfferedOnceLaterResultsAreCommitted() throws Exception {
    Path metadata;
    try (TestCluster cluster = new TestCluster();
        EventStreamProcessor job =
            run.append(90).builder().checkpointEvery(Duration.ofMinutes(10)).build().start()) {
      Await.until(() -> job.summary().rowsOut() == 90, "the first results");
      JobID id = cluster.flink.listJobs().get().iterator().next().getJobId();
      Path older = folderOf(cluster.flink.triggerCheckpoint(id).get());
      run.awaitExact();
      run.append(6);
      Await.until(() -> job.summary().rowsOut() == 96, "more results");
      metadata = folderOf(cluster.flink.triggerCheckpoint(id).get()).resolve("_metadata");
      run.awaitExact();
      cluster.flink.cancelJob(id).get();
      job.await();
      assertThat(older.resolve("_metadata")).exists();
    }
    byte[] intact = Files.readAllBytes(metadata);
    Files.write(metadata, flipped(intact, intact.length * Byte.SIZE / 2));
    assertThat(refusal(run.builder(), metadata)).contains("--fresh").doesNotContain("--restore");

    Files.write(metadata, intact);
    run.append(90).runToEnd().assertExact();
  }

  private ProcessorBuilder holdingRows() {
    return run.builder().rows(EVENTS).maxWait(Duration.ofHours(1));
  }

  private long checkpointNumber() {
    return Long.parseLong(run.newestSnapshot().replaceAll(".*chk-", ""));
  }

  private static String refusal(ProcessorBuilder start, Path damaged) {
    return assertThatThrownBy(() -> start.build().runToEnd())
        .isInstanceOf(TidetableException.class)
        .hasMessageStartingWith(damaged + " is damaged: ")
        .actual()
        .getMessage();
  }

  /** Flips and cuts at random places, and where Flink's header and the checksum are. */
  private List<byte[]> damaged(byte[] intact, int randomPlaces) {
    List<byte[]> all = new ArrayList<>();
    for (int at : new int[] {0, 8, 15, intact.length - 12, intact.length - 1}) {
      all.add(flipped(intact, at * Byte.SIZE + 7));
      all.add(Arrays.copyOf(intact, at));
    }
    for (int i = 0; i < randomPlaces; i++) {
      all.add(Arrays.copyOf(intact, random.nextInt(intact.length)));
      all.add(flipped(intact, random.nextInt(intact.length * Byte.SIZE)));
    }
    return all;
  }

  private static byte[] flipped(byte[] intact, int bit) {
    byte[] bytes = intact.clone();
    bytes[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
    return bytes;
  }

  private static Path folderOf(String snapshot) {
    return Path.of(URI.create(snapshot));
  }

  private static List<Path> filesOf(String snapshot) throws IOException {
    try (Stream<Path> files = Files.list(folderOf(snapshot))) {
      return files.sorted().toList();
    }
  }
}
