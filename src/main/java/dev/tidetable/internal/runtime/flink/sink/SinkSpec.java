package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicRules;
import dev.tidetable.internal.resume.Identity;
import dev.tidetable.internal.resume.Ledger;
import dev.tidetable.table.TidetableException;
import java.io.Serializable;
import java.time.Duration;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Where the job writes.
 *
 * @param input where late rows' own bytes are fetched from
 * @param rejected a topic on the same cluster as {@code output}, since one transaction covers both
 */
public record SinkSpec(
    Identity identity,
    String runId,
    Topic input,
    Topic output,
    TopicRules rules,
    RecordFormat format,
    String rejected,
    Duration transactionTimeout)
    implements Serializable {
  /** The transaction timeout, or the one that the user's properties put in its place. */
  public Duration effectiveTimeout() {
    String given = output.properties().getOrDefault("transaction.timeout.ms", "").strip();
    return given.matches("\\d{1,10}")
        ? Duration.ofMillis(Long.parseLong(given))
        : transactionTimeout;
  }

  /** Asks the broker. A user who may not see the topic's settings gets Kafka's usual ones. */
  TopicRules fetchRejectedRules() {
    try (Cluster cluster = Cluster.of(output)) {
      return cluster.rules(rejected);
    } catch (TidetableException e) {
      if (KafkaErrors.find(e, AuthorizationException.class) == null) {
        throw e;
      }
      return new TopicRules(1, false, TopicRules.USUAL_MAX_BYTES, -1);
    }
  }

  Topic ledger() {
    return Ledger.topicOf(identity.name(), output);
  }
}
