package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.example.Gated;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A copy is paused until it loses the lock, another goes on from its state, and the first wakes.
 */
@Timeout(240)
class LostLockIT {
  private static final String[] QUICK = {
    "--parallelism=2", "--max-delay=0s", "--checkpoint-every=50ms"
  };

  private final KafkaFixture kafka = TestBroker.shared();
  @TempDir Path dir;
  private SumRun run;

  @BeforeEach
  void createTopics() {
    run = new SumRun(kafka, dir);
  }

  @Test
  void anIdleCopyWithMoreWorkersCommitsNothingAndHarmsNobody() {
    try (CliProcess first = run.append(120).command(QUICK).start()) {
      run.awaitExact();
      first.sigstop();
      int before = run.committedResults();
      try (EventStreamProcessor second =
          successor().checkpointEvery(Duration.ofMinutes(10)).build().start()) {
        run.append(360);
        Await.until(() -> run.hasUncommittedResults(), "results in an open transaction");
        List<Object> open = openTransactions();

        int status = first.sigcont().awaitExit();
        assertThat(openTransactions()).as("the second copy's, still open").containsAll(open);
        assertLostTheLock(status, first);
        assertThat(run.committedResults()).isEqualTo(before);
        second.stop();
      }
    }
    run.builder().state(dir.resolve("second")).build().runToEnd();
    run.assertExact();
  }

  @Test
  @Tag("slow")
  void aCopyPausedBetweenItsCheckAndItsCommit() {
    try (CliProcess first =
        run.append(120).command(PauseAtLedger.Before.COMMIT.options()).start()) {
      first.awaitStderr(PauseAtLedger.PAUSING);
      assertThat(run.openTransactions()).isNotEmpty();
      try (EventStreamProcessor second = successor().build().start()) {
        run.append(120).awaitExact();
        assertLostTheLock(first.sigcont().awaitExit(), first);
        run.append(120).awaitExact();
        second.stop();
      }
    }
    run.assertExact();
  }

  @Test
  @Tag("slow")
  void aCopyThatWakesAfterItsSuccessorHasEnded() {
    try (CliProcess first = run.append(121).command(QUICK).start()) {
      run.awaitExact();
      first.sigstop();
      // Its key is the second worker's, and the successor has only a first.
      run.append(1);
      successor().build().runToEnd();
      int status = first.sigcont().awaitExit();
      run.assertExact();
      assertLostTheLock(status, first);
    }
  }

  @Test
  void aStartPausedBetweenItsChecksAndItsTakeover() {
    ProcessorBuilder other = run.append(120).builder().state(dir.resolve("second"));
    try (CliProcess first = run.command(PauseAtLedger.Before.TAKEOVER.options()).start()) {
      first.awaitStderr(PauseAtLedger.PAUSING);
      try (EventStreamProcessor second = other.build().start()) {
        run.awaitExact();
        assertThat(first.sigcont().awaitExit()).isEqualTo(1);
        assertThat(first.stderr()).contains("another copy of the run " + run.name());
        run.append(120).awaitExact();
        second.stop();
      }
    }
    run.append(120);
    other.build().runToEnd();
    run.assertExact();
  }

  /** Its tasks cannot be cancelled, so it aborts their transactions from outside the job. */
  @Test
  @Tag("slow")
  void aCopyWithAStuckFunctionAbortsOnlyItsOwnTransactions() throws IOException {
    List<String> words = run.append(90).arguments("--checkpoint-every=10m", "--parallelism=1");
    words.subList(0, 2).clear();
    Path gate = Files.createFile(dir.resolve("gate"));
    words.addAll(0, List.of("run", Gated.class.getName(), "gate=" + gate));
    try (CliProcess first = Processes.cli(words).start()) {
      first.awaitStderr("has not returned").sigstop();
      ProcessorBuilder other = run.builder().state(dir.resolve("second")).parallelism(1);
      try (EventStreamProcessor second =
          other.checkpointEvery(Duration.ofMinutes(10)).build().start()) {
        Await.until(
            () -> second.summary().rowsOut() == 90 && run.hasUncommittedResults(), "results");
        List<Object> open = openTransactions();

        int status = first.sigcont().awaitExit();
        assertThat(openTransactions()).as("the second copy's, still open").containsAll(open);
        assertLostTheLock(status, first);
      }
    }
    run.assertExact();
  }

  private ProcessorBuilder successor() {
    return run.builder().state(dir.resolve("second")).restore(run.newestSnapshot()).parallelism(1);
  }

  private void assertLostTheLock(int status, CliProcess copy) {
    assertThat(copy.stderr()).contains("another copy has taken over the run " + run.name());
    assertThat(status).isEqualTo(1);
  }

  /** Each with its epoch, which an abort would raise. */
  private List<Object> openTransactions() {
    return Await.result(
            () -> kafka.admin().describeTransactions(run.openTransactions()).all().get())
        .values()
        .stream()
        .<Object>map(open -> List.of(open.producerId(), open.producerEpoch()))
        .toList();
  }
}
