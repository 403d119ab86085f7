package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.table.TidetableException;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.BrokerProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The ledger must last as long as the results that it speaks for. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LedgerIT {
  @TempDir Path dir;

  @Test
  void oneMadeByHandIsRefusedUntilItIsOnlyCompacted() throws Exception {
    KafkaFixture kafka = TestBroker.shared();
    SumRun run = new SumRun(kafka, dir).append(90);
    kafka.createTopic(run.ledger(), 1, Map.of("retention.ms", "604800000"));
    for (String policy : List.of("delete", "compact,delete")) {
      setPolicy(kafka, run.ledger(), policy);
      assertThatThrownBy(run::runToEnd)
          .isInstanceOf(TidetableException.class)
          .hasMessageContainingAll(
              run.ledger(), "has cleanup.policy=" + policy, "set cleanup.policy=compact");
      assertThat(kafka.topics()).doesNotContain(run.out);
    }

    setPolicy(kafka, run.ledger(), "compact");
    kafka.produce(List.of(KafkaFixture.event(run.ledger(), 0, 0, "test", "can I write here?")));
    run.runToEnd().assertExact();
  }

  @Test
  @Tag("slow")
  void aLiveRunStopsWhenItsLedgerIsGivenARetention() throws Exception {
    KafkaFixture kafka = TestBroker.shared();
    SumRun run = new SumRun(kafka, dir).append(90);
    try (EventStreamProcessor job = run.builder().build().start()) {
      run.awaitExact();
      setPolicy(kafka, run.ledger(), "compact,delete");
      assertThatThrownBy(job::await).hasMessageContaining("set cleanup.policy=compact");
    }
    setPolicy(kafka, run.ledger(), "compact");
    run.append(90).runToEnd().assertExact();
  }

  /** With one broker, only the output's own number of replicas can be had, and not the default. */
  @Test
  @Tag("slow")
  void itAndTheRejectedTopicAreReplicatedLikeTheOutput() throws Exception {
    Map<String, String> defaults =
        Map.of("default.replication.factor", "3", "min.insync.replicas", "2");
    try (BrokerProcess kafka = BrokerProcess.start(dir.resolve("broker"), defaults)) {
      SumRun run = new SumRun(kafka, dir).append(97);
      kafka.createTopic(run.out, 1, Map.of("min.insync.replicas", "1"));
      run.runToEnd().assertExact();
      for (String topic : List.of(run.ledger(), run.out + ".rejected")) {
        assertThat(setting(kafka, topic, "min.insync.replicas")).isEqualTo("1");
      }
    }
  }

  private static void setPolicy(KafkaFixture kafka, String topic, String policy) throws Exception {
    var change =
        new AlterConfigOp(new ConfigEntry("cleanup.policy", policy), AlterConfigOp.OpType.SET);
    kafka.admin().incrementalAlterConfigs(Map.of(resource(topic), List.of(change))).all().get();
    Await.until(() -> setting(kafka, topic, "cleanup.policy").equals(policy), "the new policy");
  }

  private static String setting(KafkaFixture kafka, String topic, String name) throws Exception {
    var configs = kafka.admin().describeConfigs(List.of(resource(topic))).all().get();
    return configs.get(resource(topic)).get(name).value();
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
