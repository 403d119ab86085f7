package dev.tidetable.internal.connector.kafka;

import dev.tidetable.table.TidetableException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;

/**
 * The two topics that a run keeps beside its output. They are replicated like it, since one
 * transaction covers all three, and the results are of no use to the run without its ledger.
 */
public final class RunTopics {
  private static final String POLICY = "cleanup.policy";
  private static final String IN_SYNC = "min.insync.replicas";

  private RunTopics() {}

  public static void createLedger(Cluster cluster, String ledger, String output) {
    // Only closed segments are compacted, and a start reads the whole topic.
    create(cluster, ledger, output, Map.of(POLICY, "compact", "segment.ms", "3600000"));
    // Another may have made it first. And a missing permission should show now, not next time.
    requireCompacted(cluster, ledger);
  }

  public static void createRejected(Cluster cluster, String rejected, String output) {
    create(cluster, rejected, output, Cluster.KEEPS_ROWS);
  }

  /** Refuses a ledger from which the broker would delete a key's last record. */
  public static void requireCompacted(Cluster cluster, String ledger) {
    String policy;
    try {
      ConfigEntry entry = setting(cluster, ledger, POLICY);
      policy = entry == null ? "" : Objects.requireNonNullElse(entry.value(), "");
    } catch (TidetableException e) {
      if (KafkaErrors.find(e, AuthorizationException.class) == null) {
        throw e;
      }
      throw new TidetableException(
          "cannot check that the ledger topic "
              + ledger
              + " is compacted; give this user the permission DescribeConfigs on it",
          e);
    }
    if (!Arrays.stream(policy.split(",", -1)).map(String::strip).allMatch("compact"::equals)) {
      throw new TidetableException(
          "the ledger topic "
              + ledger
              + " has "
              + POLICY
              + "="
              + policy
              + ", so Kafka would delete the record of what the run has committed; set "
              + POLICY
              + "=compact on it (kafka-configs.sh --alter --topic "
              + ledger
              + " --add-config "
              + POLICY
              + "=compact)");
    }
  }

  private static void create(
      Cluster cluster, String topic, String output, Map<String, String> settings) {
    // Asked first, because a user who may not create topics may still use one that exists.
    if (cluster.find(topic) != null) {
      return;
    }
    // A partition that is being moved lists its old replicas and its new ones.
    int replicas =
        cluster.require(output).partitions().stream()
            .mapToInt(partition -> partition.replicas().size())
            .min()
            .orElseThrow();
    Map<String, String> all = new HashMap<>(settings);
    ConfigEntry inSync = setting(cluster, output, IN_SYNC);
    if (inSync != null && inSync.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG) {
      all.put(IN_SYNC, inSync.value());
    }
    try {
      NewTopic request = new NewTopic(topic, 1, (short) replicas).configs(all);
      cluster.ask(() -> cluster.admin().createTopics(List.of(request)).all());
    } catch (TidetableException e) {
      if (KafkaErrors.find(e, TopicExistsException.class) == null) {
        throw e;
      }
    }
    // The controller answers before the brokers know, and this waits for them.
    TopicIds.now(cluster, List.of(topic));
  }

  private static @Nullable ConfigEntry setting(Cluster cluster, String topic, String name) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return Objects.requireNonNull(
            cluster
                .ask(() -> cluster.admin().describeConfigs(List.of(resource)).all())
                .get(resource))
        .get(name);
  }
}
