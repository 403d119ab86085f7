package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTxnStateException;

/**
 * Writes the manifest to a run's ledger, which takes the run from whoever has it. All copies do so
 * under one transactional id, so one that is paused after its check cannot write over a successor.
 */
final class ManifestWriter {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);
  private static final int MAX_BYTES = 1 << 20;

  private final Topic ledger;
  private final String name;
  private final Properties properties;

  ManifestWriter(Topic ledger, Identity identity, Duration transactionLimit) {
    this.ledger = ledger;
    this.name = identity.name();
    this.properties =
        Clients.producerProperties(
            ledger, MAX_BYTES, Collections.min(List.of(TIMEOUT, transactionLimit)));
    properties.put("linger.ms", "0");
    properties.put("transactional.id", identity.transactionPrefix() + "-manifest");
  }

  /**
   * Gives the record's offset.
   *
   * @param check throws if another copy has the run. It is run once earlier writers are fenced off.
   */
  long store(Manifest manifest, Runnable check) {
    KafkaProducer<byte[], byte[]> producer =
        KafkaErrors.explained(ledger, () -> new KafkaProducer<>(properties));
    try {
      producer.initTransactions();
      check.run();
      producer.beginTransaction();
      long offset = producer.send(Ledger.recordOf(manifest, ledger.name())).get().offset();
      producer.commitTransaction();
      return offset;
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (KafkaException | ExecutionException e) {
      throw explain(e);
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  private TidetableException explain(Exception failure) {
    return KafkaErrors.find(failure, ApplicationRecoverableException.class) != null
            || KafkaErrors.find(failure, InvalidTxnStateException.class) != null
        ? Refusals.anotherCopy(name, "")
        : KafkaErrors.explain(ledger, failure);
  }
}
