package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.BrokerProcess;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Brokers that go away, forget, compact or are set up wrongly. */
@Timeout(400)
class BrokerTroubleIT {
  @TempDir Path dir;

  private BrokerProcess broker(Map<String, String> settings) {
    return BrokerProcess.start(dir.resolve("broker"), settings);
  }

  @Test
  @Tag("slow")
  void theJobWaitsForABrokerThatRestartsOrIsAwayForAMinute() {
    try (BrokerProcess broker = broker(Map.of())) {
      SumRun run = new SumRun(broker, dir).append(300);
      try (CliProcess job = run.command().start()) {
        run.awaitExact();
        run.append(300);
        broker.restart();
        run.awaitExact();

        Await.until(() -> run.append(30).hasUncommittedResults(), "an open transaction");
        broker.kill();
        job.awaitStderr("waiting for the broker");
        Await.sleep(Duration.ofSeconds(65));
        broker.restart();
        job.awaitStderr("is back");
        run.append(300).awaitExact();
        assertThat(job.sigterm().awaitExit()).as(job.stderr()).isZero();
      }
    }
  }

  @Test
  void aStartWaitsForABrokerThatIsBusy() {
    try (BrokerProcess broker = broker(Map.of())) {
      SumRun run = new SumRun(broker, dir).append(300);
      broker.process().sigstop();
      // Where nothing listens, this is how soon a start gives up.
      try (CliProcess job = run.command("--until=end", "-Xrequest.timeout.ms=3000").start()) {
        job.awaitStderr("waiting for the broker at " + broker.bootstrap());
        broker.process().sigcont();
        assertThat(job.awaitExit()).as(job.stderr()).isZero();
      }
      run.assertExact();
    }
  }

  @Test
  @Tag("slow")
  void aStartStillWaitsOnceTheBusyBrokerTakesNoMoreConnections() {
    try (BrokerProcess broker = broker(Map.of("socket.listen.backlog.size", "5"))) {
      SumRun run = new SumRun(broker, dir).append(300);
      broker.process().sigstop();
      try (CliProcess job = run.command("--until=end").start()) {
        job.awaitStderr("waiting for the broker");
        Await.sleep(Duration.ofSeconds(70));
        broker.process().sigcont();
        assertThat(job.awaitExit()).as(job.stderr()).isZero();
      }
      run.assertExact();
    }
  }

  @Test
  @Tag("slow")
  void aRunGoesOnAfterTheBrokerHasForgottenItsTransactions() {
    Map<String, String> forgetful =
        Map.of(
            "transactional.id.expiration.ms", "3000",
            "transaction.remove.expired.transaction.cleanup.interval.ms", "500",
            "producer.id.expiration.ms", "3000",
            "producer.id.expiration.check.interval.ms", "500");
    try (BrokerProcess broker = broker(forgetful)) {
      SumRun run = new SumRun(broker, dir).append(300).runToEnd();
      Await.until(() -> run.transactions().isEmpty(), "the ids to be forgotten");
      try (EventStreamProcessor job = run.append(300).builder().build()) {
        job.start();
        run.awaitExact();
        Await.until(() -> run.transactions().isEmpty(), "an idle job's ids to be forgotten");
        run.append(300).awaitExact();
      }
    }
  }

  @Test
  @Tag("slow")
  void aCompactedTopicIsReadToItsEnd() {
    try (BrokerProcess broker = broker(Map.of("log.cleaner.backoff.ms", "100"))) {
      String in = "compacted";
      broker.createTopic(
          in,
          1,
          Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
      for (int i = 1; i <= 4; i++) {
        broker.produce(List.of(KafkaFixture.event(in, 0, i * 1000L, "k", "{\"R\":" + i + "}")));
      }
      broker.produce(List.of(KafkaFixture.event(in, 0, 5000, "other", "{\"R\":5}")));
      Await.until(() -> broker.readCommitted(in).size() == 2, "compaction");

      Processes.cli(
              "run",
              "cumsum",
              "column=R",
              "--until=end",
              "--in",
              broker.uri(in),
              "--out",
              broker.uri("sums"))
          .in(dir)
          .run()
          .succeeded();
      assertThat(broker.readCommitted("sums"))
          .map(result -> KafkaFixture.text(result.value()))
          .containsExactly("{\"sum\":4}", "{\"sum\":9}");
      assertThat(Processes.cli("read", broker.uri(in)).run().succeeded().stdout().lines())
          .hasSize(3);
    }
  }

  @Test
  void aTransactionLogThatWantsThreeReplicasIsNamed() {
    String setting = "transaction.state.log.replication.factor";
    try (BrokerProcess broker = broker(Map.of(setting, "3"))) {
      SumRun run = new SumRun(broker, dir).append(10);
      Instant begin = Instant.now();
      assertThatThrownBy(run::runToEnd).hasMessageContaining(setting + " is 3");
      assertThat(Duration.between(begin, Instant.now())).isLessThan(Duration.ofSeconds(30));
    }
  }
}
