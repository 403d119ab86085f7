package dev.tidetable.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Filter;
import dev.tidetable.builtin.Tee;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An output under another address of the broker commits apart, as one on another cluster does. */
@Timeout(180)
class SeveralOutputsIT {
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  private final KafkaFixture kafka = TestBroker.shared();
  private final String in = kafka.newTopic("in", 2);
  private final String out = KafkaFixture.uniqueName("out");
  private final String near = KafkaFixture.uniqueName("near");
  private final String far = KafkaFixture.uniqueName("far");
  private final List<String> bodies = new ArrayList<>();

  @TempDir Path dir;

  @Test
  void eachOutputGetsEachOfItsRowsOnceAcrossStarts() {
    kafka.createTopic(far, 1, Map.of("max.message.bytes", "2000"));
    append(40, "");
    builder().parallelism(2).build().runToEnd();
    List<String> withoutTheLarge = new ArrayList<>(bodies);
    append(1, "x".repeat(3000));
    withoutTheLarge.addAll(append(40, ""));

    assertThat(builder().parallelism(1).build().runToEnd().rejectedResults()).isOne();
    assertThat(values(out)).containsExactlyInAnyOrderElementsOf(bodies);
    assertThat(values(near)).containsExactlyInAnyOrderElementsOf(bodies.subList(10, bodies.size()));
    assertThat(values(far)).containsExactlyInAnyOrderElementsOf(withoutTheLarge);
    assertThat(values(out + ".rejected")).singleElement().asString().contains("xxx");
    assertThatThrownBy(() -> builder().output("far", topic(far)).build().runToEnd())
        .hasMessageContainingAll("is of another run", "another cluster or login");

    kafka.deleteTopic(far);
    assertThatThrownBy(() -> builder().build().runToEnd())
        .hasMessageStartingWith("the output topic " + far + " was deleted");
  }

  @Test
  void resultsThatOnlyAnOutputApartHasAreNotWrittenAgain() {
    append(5, "");
    ProcessorBuilder builder = builder().then(new Filter("n < 0"));
    builder.build().runToEnd();

    assertThatThrownBy(() -> builder.state(dir.resolve("other")).build().runToEnd())
        .hasMessageContaining("starting would write them again");
    assertThat(values(out)).isEmpty();
    assertThat(values(far)).containsExactlyInAnyOrderElementsOf(bodies);
  }

  @Test
  void aFilesRowsGoToTopicsOfOneClusterInOneTransaction() {
    Timetable rows =
        Timetable.builder()
            .every(Duration.ofSeconds(1), Instant.ofEpochMilli(FIRST_MILLIS))
            .longs("n", 1, 2)
            .build();
    ProcessorBuilder builder =
        EventStreamProcessor.builder(InMemoryStream.of(rows), new Tee("near"))
            .output(topic(out))
            .output("near", topic(near));
    builder.build().runToEnd();

    assertThat(values(near)).containsExactly("{\"n\":1}", "{\"n\":2}").isEqualTo(values(out));
    assertThat(producerOf(near)).isEqualTo(producerOf(out));
  }

  @Test
  void oneTopicUnderTwoAddressesIsOneTopic() {
    String otherAddress = kafka.bootstrap() + "," + kafka.bootstrap();

    assertThatThrownBy(
            () -> builder().output("far", KafkaStream.of(otherAddress, in)).build().runToEnd())
        .hasMessageContaining("would read its own results");
    assertThatThrownBy(
            () -> builder().output("far", KafkaStream.of(otherAddress, out)).build().runToEnd())
        .hasMessageStartingWith("the outputs out and far are both");
  }

  @Test
  void aFileBesideTopicsIsRefused() {
    assertThatThrownBy(
            () -> builder().output("near", FileStream.of(dir.resolve("near.csv"))).build())
        .hasMessageContainingAll("to the output near", "give every --out a topic");
  }

  private ProcessorBuilder builder() {
    return EventStreamProcessor.builder(topic(in), new Tee("near", "n >= 10"))
        .then(new Tee("far"))
        .groupBy("key")
        .state(dir.resolve("state"))
        .output(topic(out))
        .output("near", topic(near))
        .output("far", KafkaStream.of(kafka.bootstrap() + "," + kafka.bootstrap(), far));
  }

  private KafkaStream topic(String name) {
    return KafkaStream.of(kafka.bootstrap(), name);
  }

  private List<String> append(int count, String text) {
    int first = bodies.size();
    IntStream.range(first, first + count)
        .forEach(n -> bodies.add("{\"n\":" + n + ",\"text\":\"" + text + "\"}"));
    kafka.produce(
        IntStream.range(first, first + count)
            .mapToObj(
                n -> KafkaFixture.event(in, null, FIRST_MILLIS + n, "k" + n % 5, bodies.get(n)))
            .toList());
    return List.copyOf(bodies.subList(first, first + count));
  }

  private List<String> values(String topic) {
    return kafka.readCommitted(topic).stream()
        .map(record -> KafkaFixture.text(record.value()))
        .toList();
  }

  private long producerOf(String topic) {
    TopicPartition only = new TopicPartition(topic, 0);
    return Await.result(
            () -> kafka.admin().describeProducers(List.of(only)).partitionResult(only).get())
        .activeProducers()
        .getFirst()
        .producerId();
  }
}
