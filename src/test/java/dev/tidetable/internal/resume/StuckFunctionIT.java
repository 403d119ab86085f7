package dev.tidetable.internal.resume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.FileStream;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.example.Gated;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Functions that do not return, or not for a long time. */
class StuckFunctionIT {
  private static final String ROWS = "t,key,R\n2024-01-01,k1,1\n2024-01-02,k5,2\n2024-01-03,k5,3\n";
  private static final String NOTICE = "Gated has not returned after 10s on the window ";

  @TempDir Path dir;
  private Path gate;
  private Path file;

  @BeforeEach
  void writeFile() throws IOException {
    gate = dir.resolve("gate");
    file = Files.writeString(dir.resolve("in.csv"), ROWS);
  }

  /** Both at once, since each has to wait for its notice. */
  @Test
  void aCallIsNamedOnFilesAndBetweenTopicsAndOnlySignalsCutItShort() throws IOException {
    SumRun run = new SumRun(TestBroker.shared(), dir).append(300);
    try (CliProcess job = gated(run).start()) {
      run.awaitExact();
      Files.createFile(gate);
      try (CliProcess onFile = onFile(file.toString()).start()) {
        run.append(300);
        assertThat(onFile.awaitStderr(NOTICE).stderr())
            .contains("2024-01-02T00:00:00Z to ", "of group key=k5", "at org.example.Gated.apply");
        assertThat(job.awaitStderr(NOTICE).stderr()).contains("of group key=k5");
        job.sigterm().awaitStderr("stopping");
        assertThat(job.sigterm().awaitExit()).isEqualTo(143);
        assertThat(run.openTransactions()).isEmpty();

        Files.delete(gate);
        assertThat(onFile.awaitExit()).as(onFile.stderr()).isZero();
        assertThat(onFile.stdout()).contains("2024-01-03T00:00:00Z").hasLineCount(4);
      }
    }
    run.builder(new Gated(gate.toString())).build().runToEnd();
    run.assertExact();
  }

  @Test
  @Tag("slow")
  void oneSignalEndsTheProcessAfterABoundedWait() throws IOException {
    SumRun run = new SumRun(TestBroker.shared(), dir).append(300);
    Files.createFile(gate);
    try (CliProcess job = gated(run).start();
        CliProcess onPipe = onFile("-", "--order=arrival", "--rows=1").openStdin().start()) {
      onPipe.stdin().write("{\"time\":\"2024-01-01\",\"key\":\"k5\",\"R\":1}\n".getBytes(UTF_8));
      onPipe.stdin().flush();
      job.awaitStderr(NOTICE).sigterm();
      onPipe.awaitStderr(NOTICE).sigterm();
      for (CliProcess process : List.of(job, onPipe)) {
        assertThat(process.awaitExit()).isEqualTo(143);
        assertThat(process.stderr()).contains("stopped without waiting any longer: Gated");
      }
    }
    Files.delete(gate);
    run.builder(new Gated(gate.toString())).build().runToEnd();
    run.assertExact();
  }

  @Test
  @Tag("slow")
  void theLibrarysStopDoesNotWaitForEver() throws IOException {
    SumRun run = new SumRun(TestBroker.shared(), dir);
    Gated function = new Gated(gate.toString());
    Files.createFile(gate);
    try (EventStreamProcessor onFile =
            EventStreamProcessor.builder(FileStream.of(file), function).groupBy("key").build();
        EventStreamProcessor job = run.builder(function).build()) {
      onFile.start();
      job.start();
      run.append(300);
      Await.until(run::hasUncommittedResults, "results");
      for (EventStreamProcessor processor : List.of(onFile, job)) {
        assertThatThrownBy(processor::stop).hasMessageContaining("Gated has not returned");
      }
      assertThat(run.openTransactions()).isEmpty();
      Files.delete(gate);
    }
    run.builder(function).build().runToEnd();
    run.assertExact();
  }

  private Processes.Launch gated(SumRun run) {
    List<String> words = run.arguments();
    words.subList(0, 2).clear();
    return command(words);
  }

  private Processes.Launch onFile(String in, String... more) {
    List<String> words = new ArrayList<>(List.of("--group-by=key", "--in", in));
    words.addAll(List.of(more));
    return command(words);
  }

  private Processes.Launch command(List<String> options) {
    List<String> words = new ArrayList<>(List.of("run", Gated.class.getName(), "gate=" + gate));
    words.addAll(options);
    return Processes.cli(words);
  }
}
