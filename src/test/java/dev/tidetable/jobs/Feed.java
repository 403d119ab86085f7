package dev.tidetable.jobs;

import dev.tidetable.testing.KafkaFixture;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Commits records part by part. The next part is always in an open transaction by then, so a run
 * never takes a slow test for a feed that has stopped, or one partition for a quiet one.
 */
final class Feed {
  private final KafkaFixture kafka;
  private final Deque<List<ProducerRecord<byte[], byte[]>>> parts = new ArrayDeque<>();
  private final Deque<KafkaFixture.Transaction> open = new ArrayDeque<>();

  Feed(KafkaFixture kafka, List<ProducerRecord<byte[], byte[]>> records, int count) {
    this.kafka = kafka;
    int size = records.size();
    for (int i = 0; i < count; i++) {
      parts.add(records.subList(size * i / count, size * (i + 1) / count));
    }
  }

  void commit(int count) {
    for (int i = 0; i < count; i++) {
      while (open.size() < 2 && !parts.isEmpty()) {
        open.add(kafka.produceOpen(parts.remove()));
      }
      try (KafkaFixture.Transaction oldest = open.remove()) {
        oldest.commit();
      }
    }
  }
}
