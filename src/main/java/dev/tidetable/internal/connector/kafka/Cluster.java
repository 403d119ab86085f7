package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.io.Pause;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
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
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks a Kafka cluster about its topics, and makes and deletes them. No question creates one. */
public final class Cluster implements AutoCloseable {
  /** The settings of a topic that keeps rows whatever their age. */
  public static final Map<String, String> KEEPS_ROWS =
      Map.of(
          "retention.ms",
          "-1",
          "message.timestamp.type",
          "CreateTime",
          "max.message.bytes",
          String.valueOf(Clients.MAX_RECORD_BYTES));

  private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
  private static final Duration NOTICE_AFTER = Duration.ofSeconds(5);

  /** They outlast the client's longest try at a connection, which is 30 seconds. */
  private static final int MOST_BUSY_LOOKS = 20;

  private final Topic address;
  private final Admin admin;
  private final Duration patience;
  private int busyLooks;

  private Cluster(Topic address, Admin admin, Duration patience) {
    this.address = address;
    this.admin = admin;
    this.patience = patience;
  }

  /** A client for the cluster that {@code topic} is on. It connects on the first question. */
  public static Cluster of(Topic topic) {
    Properties properties = Clients.adminProperties(topic);
    String given =
        properties.getProperty(
            "default.api.timeout.ms", properties.getProperty("request.timeout.ms"));
    if (given != null) {
      properties.putIfAbsent("request.timeout.ms", given);
    }
    return new Cluster(
        topic,
        Clients.create(topic, () -> Admin.create(properties)),
        given == null ? Clients.PATIENCE : Duration.ofMillis(Long.parseLong(given.trim())));
  }

  public Admin admin() {
    return admin;
  }

  /** The answer to a question that was put to {@link #admin}, which gives up after a minute. */
  public <T> T await(Future<T> answer) {
    return await(answer, Instant.now());
  }

  /** The answer to a question that is safe to repeat, for as long as a {@link BrokerWait} holds. */
  public <T> T ask(Supplier<Future<T>> question) {
    Instant askedAt = Instant.now();
    while (true) {
      try {
        return await(question.get(), askedAt);
      } catch (TidetableException e) {
        if (KafkaErrors.find(e, TimeoutException.class) == null || !isWorthWaiting()) {
          throw e;
        }
      }
    }
  }

  /** All but those whose names, by Kafka's custom, start with an underscore for being internal. */
  public List<String> topics() {
    return ask(() -> admin.listTopics().names()).stream()
        .filter(name -> !name.startsWith("_"))
        .sorted()
        .toList();
  }

  public @Nullable TopicDescription find(String topic) {
    try {
      return ask(() -> admin.describeTopics(List.of(topic)).allTopicNames()).get(topic);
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
    return create(topic, partitions, KEEPS_ROWS);
  }

  public boolean create(String topic, int partitions, Map<String, String> settings) {
    // Asked first, because a user who may not create topics may still use one that exists.
    if (find(topic) != null) {
      return false;
    }
    boolean created = true;
    try {
      ask(() ->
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
    return askOffsets(topic, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Each partition's end: before any open transaction, or with READ_UNCOMMITTED after it. */
  public Map<Integer, Long> ends(String topic, IsolationLevel isolation) {
    return askOffsets(topic, OffsetSpec.latest(), isolation);
  }

  /** For a caller that does not wait, and asks again if the question fails. */
  KafkaFuture<Map<Integer, Long>> offsets(
      String topic, Collection<Integer> partitions, OffsetSpec which, IsolationLevel isolation) {
    ListOffsetsOptions soon =
        new ListOffsetsOptions(isolation).timeoutMs(Math.toIntExact(patience.toMillis()));
    return offsets(topic, partitions, which, soon);
  }

  private KafkaFuture<Map<Integer, Long>> offsets(
      String topic, Collection<Integer> partitions, OffsetSpec which, ListOffsetsOptions options) {
    Map<TopicPartition, OffsetSpec> question = new HashMap<>();
    partitions.forEach(partition -> question.put(new TopicPartition(topic, partition), which));
    return admin
        .listOffsets(question, options)
        .all()
        .thenApply(answers -> {
          Map<Integer, Long> offsets = new TreeMap<>();
          answers.forEach(
              (partition, answer) -> offsets.put(partition.partition(), answer.offset()));
          return offsets;
        });
  }

  /**
   * The longest that a transaction may stay open. It refuses a cluster that cannot have any, where
   * a producer would only wait, and one that is too old to list them.
   */
  public Duration transactionLimit() {
    Collection<Node> brokers = ask(() -> admin.describeCluster().nodes());
    ask(() -> Transactions.ending(this));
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

  private <T> T await(Future<T> answer, Instant askedAt) {
    BrokerWait wait = BrokerWait.current();
    // Counted in looks and not by the clock, so that a pause of this process uses none of it.
    Duration look = Collections.min(List.of(LOOK_EVERY, patience));
    for (Duration left = patience; left.toMillis() > 0; left = left.minus(look)) {
      try {
        T value = answer.get(look.toMillis(), TimeUnit.MILLISECONDS);
        wait.answered(address);
        return value;
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof TimeoutException)) {
          wait.answered(address);
        }
        throw KafkaErrors.explain(address, e);
      } catch (java.util.concurrent.TimeoutException notYet) {
        if (isWorthWaiting()) {
          left = patience.plus(look);
          if (Instant.now().isAfter(askedAt.plus(NOTICE_AFTER))) {
            wait.waiting(address, BrokerWait.SILENT);
          }
        }
      }
    }
    throw KafkaErrors.silent(address, null);
  }

  private boolean isWorthWaiting() {
    BrokerWait wait = BrokerWait.current();
    if (wait.isOver() || wait.expects(address)) {
      return !wait.isOver();
    }
    // The longer a broker was busy, the longer the client takes to find that it has come round.
    boolean wasBusy = busyLooks > 0;
    boolean busy = BrokerAddress.isBusy(address.bootstrap(), wasBusy);
    busyLooks = Math.clamp(busyLooks + (busy ? 1 : -1), 0, MOST_BUSY_LOOKS);
    return busy || wasBusy;
  }

  private Map<Integer, Long> askOffsets(String topic, OffsetSpec which, IsolationLevel isolation) {
    return ask(() -> offsets(topic, partitions(topic), which, new ListOffsetsOptions(isolation)));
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
        ask(() -> admin.describeConfigs(List.of(resource)).all()).get(resource));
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
