package dev.tidetable.internal.resume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.ReceiptTopic;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.io.DamagedState;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.table.TidetableException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A run's own {@link ReceiptTopic} beside its output. Every transaction of results also holds a
 * receipt, so the ledger says exactly what was committed, for as long as the output is there. Each
 * start also writes the manifest there, and the last to have done so owns the run.
 *
 * @param receipts each writer's newest, of whichever run wrote it
 */
public record Ledger(@Nullable Manifest manifest, List<Receipt> receipts) {
  static final Ledger EMPTY = new Ledger(null, List.of());

  private static final String MANIFEST_KEY = "run";

  public static Topic topicOf(String runName, Topic home) {
    return ReceiptTopic.named(runName, home);
  }

  public static Ledger read(Cluster cluster, Topic topic) {
    Map<String, byte[]> values = ReceiptTopic.read(cluster, topic);
    byte[] manifest = values.get(MANIFEST_KEY);
    try {
      return new Ledger(
          manifest == null ? null : Manifest.parse(manifest, topic.name()),
          ReceiptTopic.receipts(values, topic));
    } catch (DamagedState e) {
      throw new TidetableException(
          "the ledger topic "
              + e.finding()
              + ". Delete it and start over with --fresh, which writes the earlier results again",
          e);
    }
  }

  static boolean isManifest(ConsumerRecord<byte[], byte[]> record) {
    return ReceiptTopic.keyOf(record).equals(MANIFEST_KEY);
  }

  static ProducerRecord<byte[], byte[]> recordOf(Manifest manifest, String ledgerTopic) {
    return new ProducerRecord<>(ledgerTopic, 0, MANIFEST_KEY.getBytes(UTF_8), manifest.toJson());
  }

  /** Whether the run that last started has committed results, and had one of these outputs. */
  boolean hasResultsIn(Collection<String> outputIds) {
    return manifest != null
        && !Collections.disjoint(manifest.outputIds().values(), outputIds)
        && !tokens(manifest.runId()).isEmpty();
  }

  boolean isFinished(String runId) {
    return manifest != null && manifest.runId().equals(runId) && manifest.finished();
  }

  public Map<Integer, Long> tokens(String runId) {
    return Receipt.tokens(receipts, runId);
  }
}
