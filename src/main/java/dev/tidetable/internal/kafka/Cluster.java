package dev.tidetable.internal.kafka;

import dev.tidetable.internal.text.Spelling;
import dev.tidetable.internal.window.Pause;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks a Kafka cluster about its topics, and makes and deletes them. No question creates one. */
public final class Cluster implements AutoCloseable {
  private final Topic address;
  private final Admin admin;

  private Cluster(Topic address, Admin admin) {
    this.address = address;
    this.admin = admin;
  }

  /** A client for the cluster that {@code topic} is on. It connects on the first question. */
  public static Cluster of(Topic topic) {
    Properties properties = Clients.adminProperties(topic);
    properties.putIfAbsent(
        "default.api.timeout.ms",
        properties.getProperty("request.timeout.ms", String.valueOf(Clients.PATIENCE.toMillis())));
    properties.putIfAbsent("request.timeout.ms", properties.getProperty("default.api.timeout.ms"));
    return new Cluster(topic, KafkaErrors.explained(topic, () -> Admin.create(properties)));
  }

  public Admin admin() {
    return admin;
  }

  /** The answer to a question that was put to {@link #admin}. */
  public <T> T await(Future<T> answer) {
    return KafkaErrors.await(address, answer);
  }

  /** All but those whose names, by Kafka's custom, start with an underscore for being internal. */
  public List<String> topics() {
    return await(admin.listTopics().names()).stream()
        .filter(name -> !name.startsWith("_"))
        .sorted()
        .toList();
  }

  public @Nullable TopicDescription find(String topic) {
    try {
      return await(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic);
    } catch (TidetableException e) {
      if (KafkaErrors.find(e, UnknownTopicOrPartitionException.class) != null) {
        return null;
      }
      throw e;
    }
  }

  public TopicDescription require(String topic) {
    TopicDescription found = find(topic);
    if (found == null) {
      throw new TidetableException(
          "at " + address.bootstrap() + " there is " + Spelling.unknown("topic", topic, topics()));
    }
    return found;
  }

  /** Creates a topic that keeps rows whatever their age. False if it was there already. */
  public boolean create(String topic, int partitions) {
    return create(
        topic,
        partitions,
        Map.of(
            "retention.ms",
            "-1",
            "message.timestamp.type",
            "CreateTime",
            "max.message.bytes",
            String.valueOf(Clients.MAX_RECORD_BYTES)));
  }

  public boolean create(String topic, int partitions, Map<String, String> settings) {
    // Asked first, because a user who may not create topics may still use one that exists.
    if (find(topic) != null) {
      return false;
    }
    boolean created = true;
    try {
      await(
          admin
              .createTopics(
                  List.of(
                      new NewTopic(topic, Optional.of(partitions), Optional.empty())
                          .configs(settings)))
              .all());
    } catch (TidetableException e) {
      if (KafkaErrors.find(e, TopicExistsException.class) == null) {
        throw e;
      }
      created = false;
    }
    awaitPresence(topic, true);
    return created;
  }

  /** False if there was no such topic. */
  public boolean delete(String topic) {
    if (find(topic) == null) {
      return false;
    }
    await(admin.deleteTopics(List.of(topic)).all());
    awaitPresence(topic, false);
    return true;
  }

  public TopicRules rules(String topic) {
    int partitions = require(topic).partitions().size();
    Config config = config(new ConfigResource(ConfigResource.Type.TOPIC, topic));
    return TopicRules.of(
        partitions, (name, otherwise) -> setting(config, name, otherwise), address);
  }

  /** Each partition's first offset. */
  public Map<Integer, Long> beginnings(String topic) {
    return await(
        offsets(topic, partitions(topic), OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED));
  }

  /** Each partition's end: before any open transaction, or with READ_UNCOMMITTED after it. */
  public Map<Integer, Long> ends(String topic, IsolationLevel isolation) {
    return await(offsets(topic, partitions(topic), OffsetSpec.latest(), isolation));
  }

  KafkaFuture<Map<Integer, Long>> offsets(
      String topic, Collection<Integer> partitions, OffsetSpec which, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> question = new HashMap<>();
    partitions.forEach(partition -> question.put(new TopicPartition(topic, partition), which));
    return admin
        .listOffsets(question, new ListOffsetsOptions(isolation))
        .all()
        .thenApply(
            answers -> {
              Map<Integer, Long> offsets = new TreeMap<>();
              answers.forEach(
                  (partition, answer) -> offsets.put(partition.partition(), answer.offset()));
              return offsets;
            });
  }

  /**
   * The longest that a transaction may stay open. It refuses a cluster that cannot have any, where
   * a producer would only wait.
   */
  public Duration transactionLimit() {
    Collection<Node> brokers = await(admin.describeCluster().nodes());
    Config config;
    try {
      config =
          config(
              new ConfigResource(ConfigResource.Type.BROKER, brokers.iterator().next().idString()));
    } catch (TidetableException notShown) {
      // Hosted clusters keep their brokers' settings to themselves, and have them right.
      config = new Config(List.of());
    }
    requireReplicas(
        config, "transaction.state.log.replication.factor", "__transaction_state", brokers.size());
    requireReplicas(
        config, "offsets.topic.replication.factor", "__consumer_offsets", brokers.size());
    return Duration.ofMillis(
        Long.parseLong(setting(config, "transaction.max.timeout.ms", "900000")));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private void requireReplicas(Config config, String setting, String log, int brokers) {
    int wanted = Integer.parseInt(setting(config, setting, "1"));
    if (wanted > brokers && find(log) == null) {
      throw new TidetableException(
          "the cluster at "
              + address.bootstrap()
              + " cannot have transactions: its "
              + setting
              + " is "
              + wanted
              + ", which is more than its brokers; set that to "
              + brokers
              + " in the broker's settings");
    }
  }

  private List<Integer> partitions(String topic) {
    return IntStream.range(0, require(topic).partitions().size()).boxed().toList();
  }

  private Config config(ConfigResource resource) {
    return Objects.requireNonNull(
        await(admin.describeConfigs(List.of(resource)).all()).get(resource));
  }

  private static String setting(Config config, String name, String otherwise) {
    ConfigEntry entry = config.get(name);
    return entry == null || entry.value() == null ? otherwise : entry.value();
  }

  /** The controller answers before the brokers know. */
  private void awaitPresence(String topic, boolean present) {
    Instant deadline = Instant.now().plus(Clients.PATIENCE);
    while ((find(topic) != null) != present && Instant.now().isBefore(deadline)) {
      Pause.of(Duration.ofMillis(10));
    }
  }
}
