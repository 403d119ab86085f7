package dev.tidetable.stream;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.KafkaConnector;
import dev.tidetable.internal.connector.kafka.KafkaEndpoint;
import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicScan;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.options.ReadOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka topic. A row is one event: its time is the record's timestamp, its column {@code key} is
 * the record's key, and its other columns are the fields of a JSON object.
 */
public final class KafkaStream extends BaseStream<KafkaStream> {
  private Topic topic;
  private RecordFormat format = RecordFormat.DEFAULTS;
  private MissingTopic missing = MissingTopic.CREATE;
  private int partitions = 1;
  private boolean transactional = true;
  private Duration timeout = USUAL_TIMEOUT;
  private final Map<Integer, Long> eventPositions = new HashMap<>();

  private KafkaStream(Topic topic) {
    this.topic = topic;
  }

  /** A topic on the brokers {@code HOST:PORT[,HOST:PORT]}. Nothing is contacted yet. */
  public static KafkaStream of(String bootstrapServers, String topic) {
    return new KafkaStream(new Topic(bootstrapServers, topic, Map.of()));
  }

  /**
   * Sets a Kafka client property, such as {@code security.protocol}. It is never logged or stored.
   */
  public KafkaStream property(String name, String value) {
    return properties(Map.of(name, value));
  }

  /** Sets Kafka client properties. It takes a {@link java.util.Properties} too. */
  public KafkaStream properties(Map<?, ?> properties) {
    Map<String, String> texts = new HashMap<>();
    properties.forEach((name, value) -> texts.put(name.toString(), value.toString()));
    topic = topic.withProperties(texts);
    return this;
  }

  /** Reads and writes keys with one of Kafka's own serializers, instead of as text. */
  public KafkaStream keyType(KafkaType type) {
    format = format.withKeyType(type);
    return this;
  }

  /**
   * Reads and writes values with one of Kafka's own serializers, as the one column {@code value}.
   */
  public KafkaStream valueType(KafkaType type) {
    format = format.withValueType(type);
    return this;
  }

  /** Also writes each row's time into the body, as this field. */
  public KafkaStream timeInBody(String field) {
    format = format.withOutTime(field);
    return this;
  }

  /** Says what a write does if the topic does not exist. By default it creates it. */
  public KafkaStream missingTopic(MissingTopic choice) {
    missing = choice;
    return this;
  }

  /** Sets the number of partitions for when this stream creates its topic. The default is 1. */
  public KafkaStream partitions(int count) {
    partitions = KafkaConnector.requirePartitions(count);
    return this;
  }

  /** Writes with no transaction: of any size, but one that fails leaves some of its rows. */
  public KafkaStream withoutTransactions() {
    transactional = false;
    return this;
  }

  /** Sets how long a read waits for a full window. The default is 5 seconds. */
  public KafkaStream timeout(Duration wait) {
    timeout = wait;
    return this;
  }

  /** Creates the topic, keeping rows whatever their age. False if it was there already. */
  public boolean createTopic() {
    try (Cluster cluster = Cluster.of(topic)) {
      return cluster.create(topic.name(), partitions);
    }
  }

  /** Deletes the topic with all its rows. False if there was none. */
  public boolean deleteTopic() {
    stop();
    try (Cluster cluster = Cluster.of(topic)) {
      return cluster.delete(topic.name());
    }
  }

  /**
   * At most {@code limit} more of the committed records that are there now, as they are, by
   * partition and offset. These reads have a position of their own, which starts at the beginning.
   */
  public List<KafkaEvent> readEvents(int limit) {
    try (Cluster cluster = Cluster.of(topic);
        TopicScan scan = new TopicScan(topic)) {
      cluster
          .beginnings(topic.name())
          .forEach((partition, first) -> eventPositions.merge(partition, first, Math::max));
      List<KafkaEvent> events =
          scan
              .read(
                  eventPositions, cluster.ends(topic.name(), IsolationLevel.READ_COMMITTED), limit)
              .stream()
              .limit(limit)
              .map(KafkaStream::eventOf)
              .toList();
      events.forEach(event -> eventPositions.put(event.partition(), event.offset() + 1));
      return events;
    }
  }

  @Override
  public void stop() {
    eventPositions.clear();
    super.stop();
  }

  @Override
  Sink sink() {
    return source();
  }

  @Override
  KafkaEndpoint source() {
    return new KafkaEndpoint(topic, format, missing, partitions, transactional);
  }

  @Override
  KafkaStream self() {
    return this;
  }

  @Override
  void configure(ReadOptions options) {
    format = format.withRead(options);
  }

  @Override
  Duration timeout() {
    return timeout;
  }

  private static KafkaEvent eventOf(ConsumerRecord<byte[], byte[]> record) {
    Map<String, byte @Nullable []> headers = new LinkedHashMap<>();
    record.headers().forEach(header -> headers.put(header.key(), header.value()));
    return new KafkaEvent(
        record.partition(),
        record.offset(),
        Instant.ofEpochMilli(record.timestamp()),
        record.key(),
        record.value(),
        Collections.unmodifiableMap(headers));
  }
}
