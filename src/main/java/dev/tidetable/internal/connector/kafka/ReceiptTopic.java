package dev.tidetable.internal.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.io.StoredJson;
import dev.tidetable.internal.spi.Receipt;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;

/**
 * A small, compacted topic with each writer's last receipt. Each run has its own, because one run's
 * open transaction would hold up every reader of a shared one.
 */
public final class ReceiptTopic {
  private static final String PREFIX = "_tidetable-run-";
  private static final String WRITER_KEY = "writer-";

  private ReceiptTopic() {}

  public static Topic named(String log, Topic beside) {
    return beside.sibling(PREFIX + log);
  }

  public static ProducerRecord<byte[], byte[]> recordOf(Receipt receipt, String topic) {
    return new ProducerRecord<>(
        topic, 0, (WRITER_KEY + receipt.writer()).getBytes(UTF_8), StoredJson.write(receipt));
  }

  /**
   * Each key's value. It waits for any transaction that is still ending, whose fate is the
   * question.
   */
  public static Map<String, byte[]> read(Cluster cluster, Topic topic) {
    Map<String, byte[]> newest = new TreeMap<>();
    try (TopicScan scan = new TopicScan(topic)) {
      scan.read(
              cluster.beginnings(topic.name()),
              cluster.ends(topic.name(), IsolationLevel.READ_UNCOMMITTED),
              Long.MAX_VALUE)
          .forEach(record -> newest.compute(keyOf(record), (key, earlier) -> record.value()));
    }
    return newest;
  }

  /** Others' records are passed over, or one stray event would refuse every start, even --fresh. */
  public static List<Receipt> receipts(Map<String, byte[]> values, Topic topic) {
    return values.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(WRITER_KEY))
        .map(entry -> StoredJson.read(entry.getValue(), Receipt.class, topic.name()))
        .toList();
  }

  public static String keyOf(ConsumerRecord<byte[], byte[]> record) {
    return record.key() == null ? "" : new String(record.key(), UTF_8);
  }
}
