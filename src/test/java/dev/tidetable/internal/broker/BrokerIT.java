package dev.tidetable.internal.broker;

import static dev.tidetable.testing.KafkaFixture.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import dev.tidetable.testing.BrokerProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerIT {
  @TempDir Path dir;

  private static List<String> values(KafkaFixture kafka, String topic) {
    return kafka.readCommitted(topic).stream().map(r -> KafkaFixture.text(r.value())).toList();
  }

  @Test
  void readersSeeOnlyWhatIsCommitted() {
    TestBroker kafka = TestBroker.shared();
    String topic = kafka.newTopic("transactions", 1);
    kafka.produce(List.of(event(topic, 0, 1, "k", "plain")));
    kafka.produceAborted(List.of(event(topic, 0, 2, "k", "aborted")));
    kafka.produceCommitted(List.of(event(topic, 0, 3, "k", "committed")));
    try (var open = kafka.produceOpen(List.of(event(topic, 0, 4, "k", "open")))) {
      assertThat(values(kafka, topic)).containsExactly("plain", "committed");
      open.commit();
    }
    assertThat(kafka.awaitCommitted(topic, 3)).hasSize(3);
    assertThat(kafka.readCommitted(KafkaFixture.uniqueName("absent"))).isEmpty();
  }

  @Test
  void takesAnEventOfSixteenMegabytes() {
    TestBroker kafka = TestBroker.shared();
    String topic = kafka.newTopic("large", 1);
    kafka.produce(List.of(event(topic, 0, 1, "k", "x".repeat(16 << 20))));
    assertThat(kafka.readCommitted(topic).get(0).serializedValueSize()).isEqualTo(16 << 20);
  }

  @Test
  void refusesAPortInUse() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> Broker.start(taken.getLocalPort(), dir, Map.of()))
          .isInstanceOf(TidetableException.class)
          .hasMessageContainingAll("port " + taken.getLocalPort(), "--port");
    }
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void leavesAFolderOfOtherFilesAlone() throws IOException {
    Path notes = Files.writeString(dir.resolve("notes.txt"), "mine");
    assertThatThrownBy(() -> Broker.start(0, dir, Map.of()))
        .isInstanceOf(TidetableException.class)
        .hasMessageContaining("holds other files");
    assertThat(dir.toFile().listFiles()).containsExactly(notes.toFile());
  }

  @Test
  void namesAWrongSetting() {
    assertThatThrownBy(() -> Broker.start(0, null, Map.of("num.partitions", "many")))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("num.partitions");
  }

  @Test
  void keepsItsFolderToItselfAndItsTopicsForTheNextStart() {
    try (BrokerProcess kafka = BrokerProcess.start(dir, Map.of())) {
      String topic = kafka.newTopic("kept", 1);
      kafka.produce(List.of(event(topic, 0, 1, null, "before")));
      assertThatThrownBy(() -> Broker.start(0, dir, Map.of()))
          .isInstanceOf(TidetableException.class)
          .hasMessageContaining("in use by another broker");
      kafka.stop();
      assertThat(kafka.process().stdout()).isEmpty();
      assertThat(kafka.process().stderr()).isEqualTo("ready\n");
      kafka.restart();
      assertThat(values(kafka, topic)).containsExactly("before");
    }
  }

  @Test
  @Tag("slow")
  void comesBackAfterACrash() {
    try (BrokerProcess kafka = BrokerProcess.start(dir, Map.of())) {
      String topic = kafka.newTopic("kept", 1);
      kafka.produceCommitted(List.of(event(topic, 0, 1, null, "before")));
      kafka.kill();
      kafka.restart();
      kafka.produceCommitted(List.of(event(topic, 0, 2, null, "after")));
      assertThat(values(kafka, topic)).containsExactly("before", "after");
    }
  }
}
