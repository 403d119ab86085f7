package dev.tidetable.output;

import static dev.tidetable.testing.KafkaFixture.event;
import static dev.tidetable.testing.KafkaFixture.text;
import static dev.tidetable.testing.KafkaFixture.uniqueName;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Events that are more than a small heap holds at once. */
@Timeout(180)
class HeavyEventsIT {
  private final TestBroker kafka = TestBroker.shared();
  private final String topic = kafka.newTopic("heavy", 1);
  private final List<ProducerRecord<byte[], byte[]>> events = new ArrayList<>();
  @TempDir Path folder;

  @Test
  void oneWideEventAmongManyStopsNothing() {
    for (int n = 1; n <= 1500; n++) {
      add("{\"n\":" + n + (n == 700 ? "," + fields(9000) : "") + "}");
      if (n % 100 == 0) {
        add("bad");
        events.add(event(topic, 0, events.size(), null, null));
      }
    }
    add("[{" + fields(9000) + "}" + ",{}".repeat(100_000) + "]");

    kafka.produce(events);
    String out = uniqueName("sums");
    String line = "run filter where=n>0 then cumsum column=n --until end --in %s --out %s";

    Finished run =
        Processes.cli(line.formatted(kafka.uri(topic), kafka.uri(out)).split(" "))
            .onlyJvmOptions(List.of("-Xmx256m", "-XX:+UseParallelGC"))
            .in(folder)
            .run();

    assertThat(run.stderr()).contains("1,500 rows in", "16 rejected", "15 tombstones");
    assertThat(run.status()).isEqualTo(3);
    assertThat(kafka.readCommitted(out))
        .map(record -> text(record.value()))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(1, 1500)
                .mapToObj(n -> "{\"sum\":" + n * (n + 1) / 2 + "}")
                .toList());
    assertThat(kafka.readCommitted(out + ".rejected")).hasSize(16);
  }

  @Test
  void aBurstThatUnpacksToMoreThanTheHeapStopsNothing() {
    IntStream.range(0, 1000).forEach(_ -> add("{\"n\":1}"));
    kafka.produce(events);
    byte[] large = new byte[2 << 20];
    try (var producer = kafka.producer(Map.of("compression.type", "zstd"))) {
      for (int n = 0; n < 150; n++) {
        Await.result(() -> producer.send(new ProducerRecord<>(topic, 0, 0L, null, large)).get());
      }
    }
    kafka.produce(List.of(event(topic, 0, 10_000_000, null, "{\"n\":5}")));
    String line = "run cumsum column=n --until end --on-error reject --in " + kafka.uri(topic);

    Finished run =
        Processes.cli(line.split(" ")).onlyJvmOptions(List.of("-Xmx128m")).run().succeeded();

    assertThat(run.stderr()).contains("1,001 rows in", "150 rejected");
    assertThat(run.stdout()).hasLineCount(1002).contains(",1005");
  }

  private void add(String value) {
    events.add(event(topic, 0, 10_000L * events.size(), null, value));
  }

  private static String fields(int count) {
    return IntStream.range(0, count).mapToObj("\"c%d\":1"::formatted).collect(joining(","));
  }
}
