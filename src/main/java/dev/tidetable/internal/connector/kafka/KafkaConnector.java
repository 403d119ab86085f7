package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.spi.Connector;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.StreamSettings;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.table.UsageException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.TopicDescription;

/** Kafka topics. */
public final class KafkaConnector implements Connector {
  public static final Option<KafkaType> KEY_TYPE = Option.of("--key-type");
  public static final Option<KafkaType> VALUE_TYPE = Option.of("--value-type");
  public static final Option<String> OUT_TIME = Option.of("--out-time");
  public static final Option<MissingTopic> MISSING_TOPIC =
      Option.of("--missing-topic", MissingTopic.CREATE);
  public static final Option<Integer> PARTITIONS = Option.of("--partitions");
  public static final Option<Boolean> NO_TRANSACTION = Option.of("--no-transaction", false);

  private static final Set<String> BOTH_WAYS = Set.of("--kafka-config", "-X", KEY_TYPE.flag());

  /** The topic at {@code kafka://HOST:PORT/TOPIC}. */
  public static Topic topic(String location, Map<String, String> properties) {
    int slash = location.indexOf('/', Topic.SCHEME.length());
    if (!location.startsWith(Topic.SCHEME) || slash < 0 || slash == location.length() - 1) {
      throw new UsageException(
          "a topic is named kafka://HOST:PORT/TOPIC, such as kafka://localhost:9092/readings");
    }
    return new Topic(
        location.substring(Topic.SCHEME.length(), slash),
        location.substring(slash + 1),
        properties);
  }

  /** Refuses a number of partitions that no topic can have. */
  public static int requirePartitions(int count) {
    if (count < 1) {
      throw new UsageException("--partitions must be 1 or more, not " + count);
    }
    return count;
  }

  @Override
  public String form() {
    return "a topic named kafka://HOST:PORT/TOPIC";
  }

  @Override
  public boolean takes(String location) {
    return location.startsWith(Topic.SCHEME);
  }

  @Override
  public KafkaEndpoint source(String location, StreamSettings settings) {
    Options options = settings.options();
    RecordFormat format =
        RecordFormat.DEFAULTS
            .withRead(settings.read())
            .withKeyType(options.find(KEY_TYPE))
            .withOutTime(options.find(OUT_TIME));
    KafkaType values = options.find(VALUE_TYPE);
    return new KafkaEndpoint(
        topic(location, settings.properties()),
        values == null ? format : format.withValueType(values),
        options.get(MISSING_TOPIC),
        requirePartitions(Objects.requireNonNullElse(options.find(PARTITIONS), 1)),
        !options.get(NO_TRANSACTION));
  }

  @Override
  public Sink sink(String location, StreamSettings settings) {
    return source(location, settings);
  }

  @Override
  public boolean readsWith(String flag) {
    return READ_FLAGS.contains(flag) || BOTH_WAYS.contains(flag) || flag.equals(VALUE_TYPE.flag());
  }

  @Override
  public boolean writesWith(String flag) {
    return BOTH_WAYS.contains(flag)
        || Set.of(
                "--out-value-type",
                OUT_TIME.flag(),
                MISSING_TOPIC.flag(),
                PARTITIONS.flag(),
                NO_TRANSACTION.flag())
            .contains(flag);
  }

  @Override
  public void compare(String location, StreamSettings settings, Consumer<String> notices) {
    Integer wanted = settings.options().find(PARTITIONS);
    if (wanted == null) {
      return;
    }
    Topic topic = topic(location, settings.properties());
    try (Cluster cluster = Cluster.of(topic)) {
      TopicDescription found = cluster.find(topic.name());
      if (found != null && found.partitions().size() != wanted) {
        notices.accept(
            "%s exists and keeps its %s; --partitions is for a topic that is created"
                .formatted(topic.name(), Amounts.of(found.partitions().size(), "partition")));
      }
    }
  }
}
