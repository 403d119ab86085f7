package dev.tidetable.internal.connector.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads ranges of a topic's committed records as they are, for looking at rather than for a run.
 */
public final class TopicScan implements AutoCloseable {
  /** How many events decide a column's type. */
  public static final int SAMPLE_SIZE = 1000;

  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration SILENCE = Duration.ofSeconds(4);
  private static final int MOST_SILENCES = 4;

  private final Topic topic;
  private final KafkaConsumer<byte[], byte[]> consumer;

  public TopicScan(Topic topic) {
    this(topic, IsolationLevel.READ_COMMITTED);
  }

  TopicScan(Topic topic, IsolationLevel isolation) {
    this.topic = topic;
    this.consumer =
        Clients.consumer(
            topic,
            Map.of(
                "max.poll.records",
                String.valueOf(SAMPLE_SIZE),
                "max.partition.fetch.bytes",
                "262144",
                "isolation.level",
                isolation.toString()));
  }

  /**
   * The first 1,000 events, shared out evenly so that the same topic always gives the same ones.
   */
  public List<ConsumerRecord<byte[], byte[]>> sample(
      Map<Integer, Long> from, Map<Integer, Long> to) {
    long filled =
        to.entrySet().stream()
            .filter(end -> from.getOrDefault(end.getKey(), 0L) < end.getValue())
            .count();
    return read(from, to, (SAMPLE_SIZE + filled - 1) / Math.max(1, filled));
  }

  /** At most {@code limit} records of each partition in {@code to}, by partition and offset. */
  public List<ConsumerRecord<byte[], byte[]>> read(
      Map<Integer, Long> from, Map<Integer, Long> to, long limit) {
    Map<Integer, List<ConsumerRecord<byte[], byte[]>>> found = new TreeMap<>();
    Set<TopicPartition> unread = new HashSet<>();
    to.forEach((partition, end) -> {
      if (from.getOrDefault(partition, 0L) < end) {
        unread.add(topic.partition(partition));
      }
    });
    try {
      consumer.assign(unread);
      consumer.resume(unread);
      unread.forEach(
          partition -> consumer.seek(partition, from.getOrDefault(partition.partition(), 0L)));
      Instant lastHeard = Instant.now();
      int silences = 0;
      while (!unread.isEmpty()) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        for (Map.Entry<TopicPartition, OffsetAndMetadata> next : records.nextOffsets().entrySet()) {
          TopicPartition partition = next.getKey();
          long end = to.getOrDefault(partition.partition(), 0L);
          List<ConsumerRecord<byte[], byte[]>> kept =
              found.computeIfAbsent(partition.partition(), unused -> new ArrayList<>());
          records.records(partition).stream()
              .filter(record -> record.offset() < end)
              .limit(limit - kept.size())
              .forEach(kept::add);
          if (next.getValue().offset() >= end || kept.size() >= limit) {
            unread.remove(partition);
            consumer.pause(List.of(partition));
          }
          lastHeard = Instant.now();
          silences = 0;
        }
        if (Instant.now().isAfter(lastHeard.plus(SILENCE))) {
          silences = hadToWaitForBroker() ? 0 : silences + 1;
          if (silences == MOST_SILENCES) {
            throw KafkaErrors.silent(topic, null);
          }
          lastHeard = Instant.now();
        }
      }
    } catch (KafkaException | UnsatisfiedLinkError e) {
      throw KafkaErrors.explain(topic, e);
    }
    return found.values().stream().flatMap(List::stream).toList();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  /** A consumer does not say whether its broker is silent, or only has nothing for it yet. */
  private boolean hadToWaitForBroker() {
    Instant askedAt = Instant.now();
    try (Cluster cluster = Cluster.of(topic)) {
      cluster.require(topic.name());
    }
    return Instant.now().isAfter(askedAt.plus(SILENCE));
  }
}
