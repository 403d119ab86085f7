package dev.tidetable.order;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidetable.builtin.Cumsum;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunListener;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A new input topic of events with the field R, and runs from it to a new output topic, read back
 * with Kafka's own client.
 */
final class SumRun {
  static final long LONG_AGO = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();

  private static final ObjectMapper JSON = new ObjectMapper();

  final TestBroker broker = TestBroker.shared();
  final String input;
  final String output = KafkaFixture.uniqueName("sums");
  final List<String> notices = new CopyOnWriteArrayList<>();
  private final Path state;

  SumRun(Path dir, int partitions) {
    this(dir, partitions, Map.of());
  }

  SumRun(Path dir, int partitions, Map<String, String> settings) {
    input = KafkaFixture.uniqueName("rows");
    state = dir.resolve(output);
    broker.createTopic(input, partitions, settings);
  }

  ProducerRecord<byte[], byte[]> event(int partition, long millis, String key, long value) {
    return KafkaFixture.event(input, partition, millis, key, "{\"R\":" + value + "}");
  }

  /** Writes {@code count} events. */
  void produce(int count, IntFunction<ProducerRecord<byte[], byte[]>> event) {
    broker.produce(IntStream.range(0, count).mapToObj(event).toList());
  }

  /** The command line from the input topic, with these words after {@code run}. */
  Processes.Launch command(String words, String out) {
    return Processes.cli(
            Stream.concat(
                    Stream.of(("run " + words).split(" ")),
                    Stream.of("--in", broker.uri(input), "--out", out))
                .toList())
        .in(state.getParent());
  }

  Processes.Launch command(String words) {
    return command(words, broker.uri(output));
  }

  KafkaStream topic() {
    return KafkaStream.of(broker.bootstrap(), input);
  }

  /** One field of the results that are committed now; null where it is missing. */
  List<Long> results(String name) {
    return field(name, broker.readCommitted(output));
  }

  List<ConsumerRecord<byte[], byte[]>> rejected() {
    return broker.readCommitted(output + ".rejected");
  }

  static RunSummary drain(ProcessorBuilder builder) {
    try (EventStreamProcessor processor = builder.build()) {
      return processor.drain();
    }
  }

  ProcessorBuilder cumsum() {
    return of(new Cumsum("R"));
  }

  ProcessorBuilder of(StreamFunction<?> function) {
    return of(function, topic());
  }

  ProcessorBuilder of(StreamFunction<?> function, KafkaStream from) {
    return EventStreamProcessor.builder(from, function)
        .output(KafkaStream.of(broker.bootstrap(), output))
        .state(state)
        .checkpointEvery(Duration.ofMillis(100))
        .listener(
            new RunListener() {
              @Override
              public void notice(String message) {
                notices.add(message);
              }
            });
  }

  static RunSummary toEnd(ProcessorBuilder builder) {
    try (EventStreamProcessor processor = builder.build()) {
      return processor.runToEnd();
    }
  }

  /** The sums, once there are at least {@code count}. */
  List<Long> sums(int count) {
    return field("sum", broker.awaitCommitted(output, count));
  }

  Map<String, List<Long>> byKey(String field, int count) {
    Map<String, List<Long>> values = new TreeMap<>();
    broker
        .awaitCommitted(output, count)
        .forEach(record ->
            values
                .computeIfAbsent(KafkaFixture.text(record.key()), key -> new ArrayList<>())
                .addAll(field(field, List.of(record))));
    return values;
  }

  static List<Long> field(String name, List<ConsumerRecord<byte[], byte[]>> records) {
    return records.stream()
        .map(record -> Await.result(() -> JSON.readTree(record.value())).get(name))
        .map(value -> value.isNull() ? null : value.asLong())
        .toList();
  }

  /** The running sums of 1, 2, 3 and so on. */
  static List<Long> triangular(int count) {
    return LongStream.rangeClosed(1, count).map(n -> n * (n + 1) / 2).boxed().toList();
  }
}
