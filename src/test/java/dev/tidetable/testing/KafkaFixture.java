package dev.tidetable.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Fills and reads a broker's topics through Kafka's own clients, with none of the product. */
public abstract class KafkaFixture {
  private @Nullable Admin admin;

  /** The broker's {@code HOST:PORT}. */
  public abstract String bootstrap();

  /** The topic as the command line names it. */
  public String uri(String topic) {
    return "kafka://" + bootstrap() + "/" + topic;
  }

  /** A topic name that no other test has. The topic is not created. */
  public static String uniqueName(String prefix) {
    return prefix + "-" + UUID.randomUUID().toString().substring(0, 8);
  }

  /** An event; a null partition is chosen by the key, and a null value is a tombstone. */
  public static ProducerRecord<byte[], byte[]> event(
      String topic,
      @Nullable Integer partition,
      long millis,
      @Nullable String key,
      @Nullable String value) {
    return new ProducerRecord<>(topic, partition, millis, bytes(key), bytes(value));
  }

  /** A record's key or value as text. */
  public static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  private static byte @Nullable [] bytes(@Nullable String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  /** A client that belongs to the fixture: do not close it. */
  public synchronized Admin admin() {
    if (admin == null) {
      admin = Admin.create(Map.of("bootstrap.servers", bootstrap()));
    }
    return admin;
  }

  synchronized void closeAdmin() {
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }

  /** Creates a topic with a unique name, and returns the name. */
  public String newTopic(String prefix, int partitions) {
    String topic = uniqueName(prefix);
    createTopic(topic, partitions, Map.of());
    return topic;
  }

  /** Creates a topic that keeps records whatever their age, unless the settings say otherwise. */
  public void createTopic(String topic, int partitions, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(Map.of("retention.ms", "-1"));
    all.putAll(settings);
    NewTopic request = new NewTopic(topic, partitions, (short) 1).configs(all);
    Await.result(() -> admin().createTopics(List.of(request)).all().get());
    Await.until(() -> topics().contains(topic), "topic " + topic);
    // Answered only once every partition has a leader.
    try (KafkaConsumer<byte[], byte[]> consumer = consumer(Map.of())) {
      consumer.endOffsets(partitions(consumer, topic));
    }
  }

  /** Deletes a topic, and waits until it has gone. */
  public void deleteTopic(String topic) {
    Await.result(() -> admin().deleteTopics(List.of(topic)).all().get());
    Await.until(() -> !topics().contains(topic), "the end of topic " + topic);
  }

  /** The names of all topics but Kafka's own. */
  public Set<String> topics() {
    return Await.result(() -> admin().listTopics().names().get());
  }

  /** A producer for the caller to close. */
  public KafkaProducer<byte[], byte[]> producer(Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>();
    all.put("bootstrap.servers", bootstrap());
    all.put("max.request.size", 20 << 20);
    all.put("retry.backoff.ms", 20);
    all.putAll(settings);
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** A consumer of committed records, in no group, for the caller to close. */
  public KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>();
    all.put("bootstrap.servers", bootstrap());
    all.put("isolation.level", "read_committed");
    all.put("auto.offset.reset", "earliest");
    all.put("allow.auto.create.topics", false);
    all.put("max.poll.records", 10_000);
    all.put("fetch.max.wait.ms", 50);
    all.putAll(settings);
    return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Writes records outside any transaction. */
  public void produce(List<ProducerRecord<byte[], byte[]>> records) {
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of())) {
      send(producer, records);
    }
  }

  /** Writes records in one transaction, and commits it. */
  public void produceCommitted(List<ProducerRecord<byte[], byte[]>> records) {
    try (Transaction transaction = produceOpen(records)) {
      transaction.commit();
    }
  }

  /** Writes records in one transaction, and aborts it. */
  public void produceAborted(List<ProducerRecord<byte[], byte[]>> records) {
    try (Transaction transaction = produceOpen(records)) {
      transaction.abort();
    }
  }

  /** Writes records in a transaction that stays open until it is ended, or for five minutes. */
  public Transaction produceOpen(List<ProducerRecord<byte[], byte[]>> records) {
    KafkaProducer<byte[], byte[]> producer =
        producer(Map.of("transactional.id", uniqueName("test"), "transaction.timeout.ms", 300_000));
    producer.initTransactions();
    producer.beginTransaction();
    send(producer, records);
    return new Transaction(producer);
  }

  private static void send(
      KafkaProducer<byte[], byte[]> producer, List<ProducerRecord<byte[], byte[]>> records) {
    List<Future<RecordMetadata>> sent = records.stream().map(producer::send).toList();
    producer.flush();
    sent.forEach(receipt -> Await.result(receipt::get));
  }

  /** All that is committed now, by partition and then offset; nothing if there is no such topic. */
  public List<ConsumerRecord<byte[], byte[]>> readCommitted(String topic) {
    awaitMarkers();
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    scanCommitted(topic, records::add);
    records.sort(Comparator.comparingInt(ConsumerRecord::partition));
    return records;
  }

  /** Hands over each record and keeps none. Gives their number. */
  public long scanCommitted(String topic, Consumer<ConsumerRecord<byte[], byte[]>> each) {
    long count = 0;
    try (KafkaConsumer<byte[], byte[]> consumer = consumer(Map.of())) {
      List<TopicPartition> partitions = partitions(consumer, topic);
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      long deadline = System.nanoTime() + Await.PATIENCE.toNanos();
      while (partitions.stream().anyMatch(part -> consumer.position(part) < ends.get(part))) {
        if (System.nanoTime() - deadline > 0) {
          throw new AssertionError("did not reach the end of " + topic);
        }
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(50))) {
          each.accept(record);
          count++;
          deadline = System.nanoTime() + Await.PATIENCE.toNanos();
        }
      }
    }
    return count;
  }

  /** As {@link #readCommitted}, once there are at least {@code count} records. */
  public List<ConsumerRecord<byte[], byte[]>> awaitCommitted(String topic, int count) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    Await.until(
        () -> {
          records.clear();
          records.addAll(readCommitted(topic));
          if (records.size() < count) {
            Await.sleep(Duration.ofMillis(200));
          }
          return records.size() >= count;
        },
        Await.PATIENCE,
        () -> count + " committed records in " + topic + ", which has " + records.size());
    return records;
  }

  /** The topic's partitions; none if there is no such topic. */
  public static List<TopicPartition> partitions(KafkaConsumer<?, ?> consumer, String topic) {
    return consumer.partitionsFor(topic).stream()
        .map(info -> new TopicPartition(topic, info.partition()))
        .toList();
  }

  /** A commit returns before its markers are written, and readers see nothing until they are. */
  public void awaitMarkers() {
    ListTransactionsOptions ending =
        new ListTransactionsOptions()
            .filterStates(List.of(TransactionState.PREPARE_COMMIT, TransactionState.PREPARE_ABORT));
    Await.until(
        () -> admin().listTransactions(ending).all().get().isEmpty(), "transactions to finish");
  }

  /** An open transaction. Closing it without ending it leaves it open, as a crash would. */
  public final class Transaction implements AutoCloseable {
    private final KafkaProducer<byte[], byte[]> producer;

    private Transaction(KafkaProducer<byte[], byte[]> producer) {
      this.producer = producer;
    }

    /** Commits, and waits until readers can tell. */
    public void commit() {
      producer.commitTransaction();
      awaitMarkers();
    }

    /** Aborts, and waits until readers can tell. */
    public void abort() {
      producer.abortTransaction();
      awaitMarkers();
    }

    @Override
    public void close() {
      producer.close(Duration.ZERO);
    }
  }
}
