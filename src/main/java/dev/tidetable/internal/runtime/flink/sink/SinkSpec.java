package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.internal.connector.kafka.TopicRules;
import dev.tidetable.internal.resume.Ownership;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.resume.Start;
import dev.tidetable.table.TidetableException;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * What the job's KafkaSink writes: the topics on the cluster of the ledger, since one transaction
 * covers them all.
 *
 * @param outputs by name
 */
public record SinkSpec(
    Ownership owner, String runId, Map<String, Output> outputs, Duration transactionTimeout)
    implements Serializable {
  record Output(String topic, TopicRules rules, RecordFormat format) implements Serializable {}

  public static SinkSpec of(RunRequest run, Start.Accepted start, Duration transactionTimeout) {
    Map<String, Output> outputs = new HashMap<>();
    run.topics()
        .forEach((name, topic) ->
            outputs.put(
                name,
                new Output(
                    topic.name(),
                    Objects.requireNonNull(start.outputRules().get(name)),
                    topic.format())));
    return new SinkSpec(start.owner(), start.manifest().runId(), outputs, transactionTimeout);
  }

  /** The transaction timeout, or the one that the user's properties put in its place. */
  public Duration effectiveTimeout() {
    String given = owner.home().properties().getOrDefault("transaction.timeout.ms", "").strip();
    return given.matches("\\d{1,10}")
        ? Duration.ofMillis(Long.parseLong(given))
        : transactionTimeout;
  }

  /** The largest batch that every output takes. */
  int maxMessageBytes() {
    return outputs.values().stream()
        .mapToInt(output -> output.rules().maxMessageBytes())
        .min()
        .orElse(TopicRules.USUAL_MAX_BYTES);
  }

  String[] topics() {
    return Stream.concat(
            outputs.values().stream().map(Output::topic),
            Stream.of(owner.rejected(), owner.ledger().name()))
        .toArray(String[]::new);
  }

  /** Asks the broker. A user who may not see the topic's settings gets Kafka's usual ones. */
  TopicRules fetchRejectedRules() {
    try (Cluster cluster = Cluster.of(owner.home())) {
      return cluster.rules(owner.rejected());
    } catch (TidetableException e) {
      if (KafkaErrors.find(e, AuthorizationException.class) == null) {
        throw e;
      }
      return new TopicRules(1, false, TopicRules.USUAL_MAX_BYTES, -1);
    }
  }
}
