package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.BrokerProcess;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A broker whose name does not resolve, as a container's does not while it is replaced. */
class LostNameIT {
  private static final String NAME = "broker.test";

  @TempDir Path dir;

  @Test
  void aFirstStartRefusesANameThatDoesNotResolve() throws IOException {
    SumRun run = new SumRun(TestBroker.shared(), dir);
    resolve("");
    Processes.Finished refused = byName(run).run();
    assertThat(refused.stderr()).contains("cannot find the host of " + NAME).hasLineCount(1);
    assertThat(refused.status()).isEqualTo(1);
    assertThat(run.state).doesNotExist();
  }

  @Test
  @Tag("slow")
  void aMachineWhoseOwnNameDoesNotResolveIsToldSo() throws IOException {
    SumRun run = new SumRun(TestBroker.shared(), dir).append(30);
    Files.writeString(dir.resolve("hosts"), "127.0.0.1 " + NAME + "\n");
    assertThat(byName(run, "--until=end").run().stderr()).contains("own name does not resolve");
    resolve(NAME);
    byName(run, "--until=end").run().succeeded();
    run.assertExact();
  }

  /** The job fails within seconds, and its restarts would last for one more minute. */
  @Test
  @Tag("slow")
  @Timeout(600)
  void aRunningJobWaitsForTheName() throws IOException {
    try (BrokerProcess broker = BrokerProcess.start(dir.resolve("broker"), Map.of())) {
      SumRun run = new SumRun(broker, dir).append(300);
      resolve(NAME);
      try (CliProcess job =
          byName(run, "-Xrequest.timeout.ms=5000", "-Xdefault.api.timeout.ms=5000").start()) {
        job.awaitStderr("running on");
        run.awaitExact();
        resolve("");
        broker.kill();
        job.awaitStderr("whose name does not resolve");
        Await.sleep(Duration.ofSeconds(100));
        assertThat(job.isAlive()).as(job.stderr()).isTrue();

        broker.restart();
        resolve(NAME);
        run.append(300).awaitExact();

        resolve("");
        broker.kill();
        Await.until(() -> job.stderr().split("does not resolve", -1).length > 2, "a second wait");
        assertThat(job.sigterm().awaitExit()).as(job.stderr()).isZero();
      }
      broker.restart();
      run.append(300).runToEnd().assertExact();
    }
  }

  private void resolve(String name) throws IOException {
    // Flink asks for the machine's own name.
    String own = InetAddress.getLocalHost().getHostName();
    Files.writeString(dir.resolve("hosts"), "127.0.0.1 localhost %s %s%n".formatted(own, name));
  }

  private Processes.Launch byName(SumRun run, String... more) {
    List<String> words = new ArrayList<>(List.of("run"));
    run.arguments(more).forEach(word -> words.add(word.replace("//127.0.0.1", "//" + NAME)));
    return Processes.cli(words)
        .jvmOptions(
            "-Djdk.net.hosts.file=" + dir.resolve("hosts"),
            "-Dsun.net.inetaddr.ttl=0",
            "-Dsun.net.inetaddr.negative.ttl=0");
  }
}
