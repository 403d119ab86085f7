package dev.tidetable.internal.resume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicScan;
import dev.tidetable.table.TidetableException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * A run's own small, compacted topic beside its output. Every transaction of results also holds a
 * receipt, so the ledger says exactly what was committed, for as long as the output is there. Each
 * run has its own, because one run's open transaction would hold up every reader of a shared one.
 * Each start writes the manifest again, and the last to have done so owns the run.
 *
 * @param receipts each writer's newest, of whichever run wrote it
 */
public record Ledger(@Nullable Manifest manifest, Map<Integer, Receipt> receipts) {
  static final Ledger EMPTY = new Ledger(null, Map.of());

  private static final String PREFIX = "_tidetable-run-";
  private static final String MANIFEST_KEY = "run";
  private static final String WRITER_KEY = "writer-";

  /**
   * Proof that a transaction was committed.
   *
   * @param token random, since checkpoint numbers repeat after a restore
   */
  public record Receipt(String runId, int writer, long token) {
    public ProducerRecord<byte[], byte[]> toRecord(String ledgerTopic) {
      return new ProducerRecord<>(
          ledgerTopic, 0, (WRITER_KEY + writer).getBytes(UTF_8), StoredJson.write(this));
    }
  }

  public static Topic topicOf(String runName, Topic output) {
    return output.sibling(PREFIX + runName);
  }

  /**
   * Reads all of it. That waits for any transaction that is still ending, whose fate is the
   * question.
   */
  public static Ledger read(Cluster cluster, Topic topic) {
    Manifest manifest = null;
    Map<Integer, Receipt> receipts = new TreeMap<>();
    Map<String, byte[]> newest = new HashMap<>();
    try (TopicScan scan = new TopicScan(topic)) {
      scan.read(
              cluster.beginnings(topic.name()),
              cluster.ends(topic.name(), IsolationLevel.READ_UNCOMMITTED),
              Long.MAX_VALUE)
          .forEach(record -> newest.put(keyOf(record), record.value()));
    }
    // Others' records are passed over, or one stray event would refuse every start, even --fresh.
    for (Map.Entry<String, byte[]> entry : newest.entrySet()) {
      byte[] json = entry.getValue();
      try {
        if (json != null && entry.getKey().equals(MANIFEST_KEY)) {
          manifest = Manifest.parse(json, topic.name());
        } else if (json != null && entry.getKey().startsWith(WRITER_KEY)) {
          Receipt receipt = StoredJson.read(json, Receipt.class, topic.name());
          receipts.put(receipt.writer(), receipt);
        }
      } catch (DamagedState e) {
        throw new TidetableException(
            "the ledger topic "
                + e.finding()
                + ". Delete it and start over with --fresh, which writes the earlier results again",
            e);
      }
    }
    return new Ledger(manifest, receipts);
  }

  static boolean isManifest(ConsumerRecord<byte[], byte[]> record) {
    return keyOf(record).equals(MANIFEST_KEY);
  }

  private static String keyOf(ConsumerRecord<byte[], byte[]> record) {
    return record.key() == null ? "" : new String(record.key(), UTF_8);
  }

  static ProducerRecord<byte[], byte[]> recordOf(Manifest manifest, String ledgerTopic) {
    return new ProducerRecord<>(ledgerTopic, 0, MANIFEST_KEY.getBytes(UTF_8), manifest.toJson());
  }

  /** Whether the run that last started has committed results to the topic with this id. */
  boolean hasResultsIn(@Nullable String outputId) {
    return manifest != null
        && manifest.outputTopicId().equals(outputId)
        && !tokens(manifest.runId()).isEmpty();
  }

  boolean isFinished(String runId) {
    return manifest != null && manifest.runId().equals(runId) && manifest.finished();
  }

  /** The token of each writer's last committed transaction in one run. */
  public Map<Integer, Long> tokens(String runId) {
    return receipts.values().stream()
        .filter(receipt -> receipt.runId().equals(runId))
        .collect(Collectors.toMap(Receipt::writer, Receipt::token));
  }
}
