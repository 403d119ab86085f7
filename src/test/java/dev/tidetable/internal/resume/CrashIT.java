package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The command line's process is killed, paused and stopped. */
@Timeout(300)
class CrashIT {
  private final KafkaFixture kafka = TestBroker.shared();
  @TempDir Path dir;
  private SumRun run;

  @BeforeEach
  void createTopics() {
    run = new SumRun(kafka, dir);
  }

  @Test
  void aKilledRunGoesOnAndItsOpenTransactionsEndAtOnce() {
    try (CliProcess job = run.append(300).command().start()) {
      run.awaitExact();
      run.append(300);
      job.sigkill();
    }
    try (CliProcess job = run.append(300).command("--checkpoint-every", "10m").start()) {
      Await.until(() -> run.hasUncommittedResults(), "results in an open transaction");
      job.sigkill();
    }
    assertThat(run.openTransactions()).isNotEmpty();

    run.runToEnd().assertExact();
    assertThat(run.openTransactions()).isEmpty();
  }

  @Test
  void resultsThatExpiredWhileTheJobWasDeadAreSentAgainAfterRescaling() {
    run.append(300).runToEnd().append(300);
    Processes.Finished died = run.command(StallBeforeCommit.options(true)).run();
    assertThat(died.status()).as(died.stderr()).isEqualTo(StallBeforeCommit.DIED);
    assertThat(run.stored().counts().get("rowsOut"))
        .as("results that the checkpoint counts as written")
        .isGreaterThan(run.committedResults());

    run.append(300).builder().parallelism(3).build().runToEnd();
    run.assertExact();
  }

  @Test
  @Tag("slow")
  void resultsThatExpiredWhileTheJobStoodStillAreSentAgain() {
    try (CliProcess job = run.append(300).command(StallBeforeCommit.options(false)).start()) {
      job.awaitStderr(StallBeforeCommit.STALLED);
      run.append(300).awaitExact();
    }
  }

  @Test
  @Tag("slow")
  void aJobPausedPastTheTransactionTimeoutLeavesNoGap() {
    Processes.Launch launch = run.command("-Xtransaction.timeout.ms=6000", "--checkpoint-every=3s");
    try (CliProcess job = launch.start().awaitStderr("running on")) {
      run.append(300);
      Await.until(() -> run.hasUncommittedResults(), "results in an open transaction");
      job.sigstop();
      Await.sleep(Duration.ofSeconds(10));
      assertThat(run.openTransactions()).isEmpty();
      job.sigcont();
      run.append(300).awaitExact();
    }
  }

  @Test
  void ctrlCAndSigtermTakeASavepointThatHoldsWaitingRows() {
    for (String signal : List.of("TERM", "INT")) {
      Processes.Launch launch = run.append(125).command("--max-wait=1h", "--checkpoint-every=10m");
      try (CliProcess job = launch.start().awaitStderr("running on")) {
        Await.until(() -> run.hasUncommittedResults(), "results in an open transaction");
        // A shell's background jobs, this JVM perhaps among them, pass on a deafness to SIGINT.
        job.signal(signal.equals("INT") && ignoresInterrupts(job) ? "TERM" : signal);
        assertThat(job.awaitExit()).as(job.stderr()).isZero();
        assertThat(job.stderr()).contains("stopping with a savepoint", "rows waiting");
      }
      assertThat(run.newestSnapshot()).contains("/savepoint-");
      assertThat(run.stored().counts().get("rowsOut")).isEqualTo(run.committedResults());
    }
    run.runToEnd().assertExact();
  }

  private static boolean ignoresInterrupts(CliProcess job) {
    // A slim Linux has no ps, and macOS has no /proc.
    String status = "/proc/" + job.pid() + "/status";
    List<String> ps =
        Files.exists(Path.of(status))
            ? List.of("sed", "-n", "s/^SigIgn://p", status)
            : List.of("ps", "-o", "sigignore=", "-p", String.valueOf(job.pid()));
    String mask = Processes.command(ps).run().succeeded().stdout().strip();
    return (Long.parseUnsignedLong(mask, 16) & 2) != 0;
  }

  @Test
  @Tag("slow")
  void aKilledWriteHidesLaterRowsAndReadSaysSo() throws IOException {
    Path rows = Files.writeString(dir.resolve("rows.csv"), "time,R\n2024-01-01T00:00:00Z,42\n");
    List<String> write = List.of("write", rows.toString(), kafka.uri(run.in));
    List<String> dying = new ArrayList<>(write);
    dying.addAll(StallBeforeCommit.dieAtFirstRecord());
    assertThat(Processes.cli(dying).run().status()).isEqualTo(StallBeforeCommit.DIED);
    Processes.cli(write).run().succeeded();

    Processes.Finished read = Processes.cli("read", kafka.uri(run.in)).run().succeeded();
    assertThat(read.stderr()).contains("an open transaction", "hides");
  }
}
