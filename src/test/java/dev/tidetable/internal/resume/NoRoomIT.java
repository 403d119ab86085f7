package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.example.Hoard;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run with no room for its state names what is full, and goes on exactly once there is. */
class NoRoomIT {
  @TempDir Path dir;
  private SumRun run;

  @BeforeEach
  void createTopic() {
    run = new SumRun(TestBroker.shared(), dir);
  }

  @Test
  void aStateTooLargeForTheDiskOrTheHeapIsNamed() {
    try (CliProcess job = hoard().fileLimit(40).start()) {
      // Two groups fit, and twelve do not.
      run.append(2).awaitExact();
      run.append(10);
      assertThat(job.awaitExit()).isEqualTo(1);
      assertThat(job.stderr()).contains(cannotWrite() + "file too large", "same command goes on");
    }
    hoard("--until=end").run().succeeded();
    run.assertExact();

    run.append(12);
    assertRefused(
        hoard("--until=end").onlyJvmOptions(List.of("-Xmx80m", "-XX:+UseParallelGC")).run(),
        "the state in " + run.state + " is past the limit of the heap",
        "TIDETABLE_JAVA_OPTS=-Xmx4g");
    run.builder(new Hoard()).build().runToEnd();
    run.assertExact();
  }

  @Test
  @Tag("slow")
  void aDiskWithNoRoomForFlinksOwnFilesIsNamed() {
    assertRefused(run.command().fileLimit(1).run(), cannotWrite() + "file too large");
  }

  /** A file in its place keeps out every user, which no permission does. */
  @Test
  void aFolderThatAStartCannotWriteToIsNamed() throws IOException {
    Path notAFolder = Files.createFile(dir.resolve("file"));
    assertRefused(
        run.command().jvmOptions("-Djava.io.tmpdir=" + notAFolder).run(),
        "cannot use a temporary file in " + notAFolder,
        "name another folder with -Djava.io.tmpdir");
    Path lock = run.state.resolve("run.lock");
    Files.delete(lock);
    Files.createDirectory(lock);
    assertThatThrownBy(run::runToEnd)
        .hasMessageContainingAll("cannot use the state folder " + run.state, "--state");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "snappy"})
  @Tag("slow")
  void aTemporaryFolderThatTakesNoCodecIsNamed(String codec) throws IOException {
    KafkaFixture kafka = TestBroker.shared();
    String topic = KafkaFixture.uniqueName(codec);
    kafka.createTopic(topic, 1, Map.of("compression.type", codec));
    kafka.produce(List.of(KafkaFixture.event(topic, 0, 1000, "k", "{\"R\":1}")));
    Path notAFolder = Files.createFile(dir.resolve("tmp"));
    assertRefused(
        Processes.cli("read", kafka.uri(topic)).jvmOptions("-Djava.io.tmpdir=" + notAFolder).run(),
        "unpacked into " + notAFolder + "; make room there");
  }

  /** With no checkpoint before it, the savepoint is the first write that fails. */
  @Test
  @Tag("slow")
  void aSavepointThatDoesNotFitEndsTheRun() {
    run.append(12);
    assertRefused(hoard("--until=end", "--checkpoint-every=5m").fileLimit(40).run(), cannotWrite());
    run.builder(new Hoard()).build().runToEnd();
    run.assertExact();
  }

  /** A file in its place keeps out every user, which no permission does. */
  @Test
  @Tag("slow")
  void aFolderThatCanNoLongerBeWrittenEndsTheRun() throws IOException {
    Path start = run.state.resolve("start-1");
    Path aside = dir.resolve("aside");
    try (CliProcess job = run.append(300).command().start()) {
      run.awaitExact();
      job.sigstop();
      Files.move(start, aside);
      Files.createFile(start);
      assertThat(job.sigcont().awaitExit()).isEqualTo(1);
      assertThat(job.stderr()).contains(cannotWrite());
    }
    Files.delete(start);
    Files.move(aside, start);
    run.append(300).runToEnd().assertExact();
  }

  private String cannotWrite() {
    return "cannot write to the state folder " + run.state + ": ";
  }

  private Processes.Launch hoard(String... more) {
    List<String> words = run.arguments(more);
    words.subList(0, 2).clear();
    words.addAll(0, List.of("run", Hoard.class.getName(), "--parallelism=1"));
    return Processes.cli(words);
  }

  private static void assertRefused(Finished command, String... words) {
    assertThat(command.stderr()).contains(words);
    assertThat(command.status()).isEqualTo(1);
  }
}
