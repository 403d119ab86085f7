package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.io.Pause;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The settings of every Kafka client: Tidetable's defaults, then the user's properties, then those
 * that the guarantees rest on.
 */
public final class Clients {
  /** How long a broker may be silent, unless a {@link BrokerWait} holds. */
  public static final Duration PATIENCE = Duration.ofSeconds(8);

  /** The limit on one event, with room for its key and headers. */
  public static final int MAX_RECORD_BYTES = 17 << 20;

  private static final int BATCH_BYTES = 256 << 10;

  private Clients() {}

  public static Properties adminProperties(Topic topic) {
    return merge(topic, Map.of(), Map.of());
  }

  public static Properties consumerProperties(Topic topic, Map<String, String> settings) {
    Properties properties =
        merge(
            topic,
            // A fetch that waits on an empty partition also holds up those that have just been
            // resumed.
            Map.of("max.poll.records", "1000", "fetch.max.wait.ms", "50"),
            Map.of(
                "isolation.level",
                "read_committed",
                "enable.auto.commit",
                "false",
                "auto.offset.reset",
                "none",
                "allow.auto.create.topics",
                "false",
                "group.protocol",
                "classic",
                "key.deserializer",
                ByteArrayDeserializer.class.getName(),
                "value.deserializer",
                ByteArrayDeserializer.class.getName()));
    properties.putAll(settings);
    return properties;
  }

  /** For a producer whose batches a topic with this {@code max.message.bytes} takes. */
  public static Properties producerProperties(
      Topic topic, int maxMessageBytes, Duration transactionTimeout) {
    return merge(
        topic,
        Map.of(
            "compression.type",
            "lz4",
            "linger.ms",
            "20",
            "batch.size",
            String.valueOf(Math.min(BATCH_BYTES, maxMessageBytes)),
            "max.request.size",
            String.valueOf(MAX_RECORD_BYTES),
            "transaction.timeout.ms",
            String.valueOf(transactionTimeout.toMillis())),
        Map.of(
            "acks",
            "all",
            "enable.idempotence",
            "true",
            "key.serializer",
            ByteArraySerializer.class.getName(),
            "value.serializer",
            ByteArraySerializer.class.getName()));
  }

  public static KafkaConsumer<byte[], byte[]> consumer(Topic topic, Map<String, String> settings) {
    return create(topic, () -> new KafkaConsumer<>(consumerProperties(topic, settings)));
  }

  /** Makes a client, which Kafka does only while the broker's name resolves. */
  static <T> T create(Topic topic, Supplier<T> constructor) {
    BrokerWait wait = BrokerWait.current();
    while (true) {
      try {
        return constructor.get();
      } catch (KafkaException e) {
        if (!KafkaErrors.isUnknownHost(e) || !wait.expects(topic)) {
          throw KafkaErrors.explain(topic, e);
        }
        wait.waiting(topic, BrokerWait.NO_NAME);
        Pause.of(Duration.ofSeconds(1));
      }
    }
  }

  private static Properties merge(
      Topic topic, Map<String, String> defaults, Map<String, String> fixed) {
    Properties properties = new Properties();
    // Starting a transaction takes a retry or two, so the default of 100 ms would stall every
    // commit.
    properties.putAll(
        Map.of("metric.reporters", "", "enable.metrics.push", "false", "retry.backoff.ms", "10"));
    properties.putAll(defaults);
    properties.putAll(topic.properties());
    // A shared properties file often has these, and they would join another program's group.
    properties.keySet().removeAll(Set.of("group.id", "group.instance.id", "transactional.id"));
    properties.putAll(fixed);
    properties.put("bootstrap.servers", topic.bootstrap());
    return properties;
  }
}
