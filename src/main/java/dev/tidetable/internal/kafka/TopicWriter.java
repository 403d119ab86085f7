package dev.tidetable.internal.kafka;

import dev.tidetable.internal.text.Durations;
import dev.tidetable.internal.window.Rejected;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * Appends to a topic from the calling thread: all or nothing, unless it is to use no transaction.
 */
public final class TopicWriter implements AutoCloseable {
  private final Topic topic;
  private final @Nullable String transactionTimeout;
  private final String transactionalId = "tidetable-write-" + UUID.randomUUID();
  private final KafkaProducer<byte[], byte[]> producer;
  private final RowSender sender;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private final Callback onSent =
      (metadata, error) -> {
        if (error != null) {
          failure.compareAndSet(null, error);
        }
      };
  private final Runnable abort = this::abortFromOutside;
  private boolean open;
  private volatile boolean aborted;

  /**
   * A topic that has to be created gets {@code partitions}, and is created only if it would take
   * the rows of {@code first}. Those are not sent yet.
   */
  public TopicWriter(
      Topic topic,
      RecordFormat format,
      MissingTopic missing,
      int partitions,
      boolean transactional,
      Timetable first) {
    this.topic = topic;
    TopicRules rules;
    Duration limit;
    try (Cluster cluster = Cluster.of(topic)) {
      limit = transactional ? cluster.transactionLimit() : Duration.ofMinutes(1);
      if (missing == MissingTopic.CREATE && cluster.find(topic.name()) == null) {
        TopicRules asCreated = new TopicRules(partitions, false, Clients.MAX_RECORD_BYTES, -1);
        new RowSender(topic.name(), asCreated, format, record -> {}).send(first, null);
        cluster.create(topic.name(), partitions);
      }
      rules = cluster.rules(topic.name());
    }
    Properties properties = Clients.producerProperties(topic, rules.maxMessageBytes(), limit);
    if (transactional) {
      properties.put("transactional.id", transactionalId);
    }
    transactionTimeout = transactional ? properties.getProperty("transaction.timeout.ms") : null;
    producer = KafkaErrors.explained(topic, () -> new KafkaProducer<>(properties));
    sender = new RowSender(topic.name(), rules, format, this::send);
    if (transactional) {
      try {
        producer.initTransactions();
      } catch (KafkaException e) {
        producer.close(Duration.ZERO);
        throw explain(e);
      }
      OpenWrites.add(abort);
    }
  }

  public void write(Timetable rows) {
    sender.send(rows, null);
  }

  /** Goes on after a row that the topic cannot take. */
  public void write(Timetable rows, Consumer<Rejected> refused) {
    sender.send(rows, null, refused);
  }

  public void write(Rejected event) {
    sender.send(event);
  }

  /** Returns once readers can see all that was written. More may be written after it. */
  public void commit() {
    try {
      producer.flush();
      checkSent();
      if (open) {
        producer.commitTransaction();
        open = false;
        awaitMarkers();
      }
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  /** Takes back what was not committed. */
  @Override
  public void close() {
    try {
      if (open) {
        producer.abortTransaction();
      }
    } catch (KafkaException alreadyOver) {
      // The broker ends the transaction itself, and the error that led here is the one to show.
    } finally {
      OpenWrites.remove(abort);
      producer.close(Duration.ZERO);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
  private void send(ProducerRecord<byte[], byte[]> record) {
    try {
      checkSent();
      if (!open && transactionTimeout != null) {
        producer.beginTransaction();
        open = true;
      }
      producer.send(record, onSent);
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  /**
   * A commit returns before its markers are written, and a read that follows at once would miss the
   * rows.
   */
  private void awaitMarkers() {
    try (Cluster cluster = Cluster.of(topic)) {
      Transactions.awaitEnded(cluster, transactionalId);
    }
  }

  /** The producer belongs to the writing thread, so the broker is asked to shut it out. */
  private void abortFromOutside() {
    aborted = true;
    try (Cluster cluster = Cluster.of(topic)) {
      cluster.await(cluster.admin().fenceProducers(List.of(transactionalId)).all());
      Transactions.awaitEnded(cluster, transactionalId);
    } catch (TidetableException brokerAway) {
      // Then the transaction times out.
    }
  }

  private void checkSent() {
    Exception error = failure.get();
    if (error != null) {
      throw explain(error);
    }
  }

  private TidetableException explain(Exception error) {
    if (aborted) {
      return new TidetableException("stopped before the write was committed", error);
    }
    boolean expired =
        Stream.of(
                ProducerFencedException.class,
                InvalidProducerEpochException.class,
                InvalidTxnStateException.class)
            .anyMatch(type -> KafkaErrors.find(error, type) != null);
    if (expired && transactionTimeout != null) {
      return new TidetableException(
          "the write is past the limit of one transaction ("
              + Durations.format(Duration.ofMillis(Long.parseLong(transactionTimeout)))
              + ", at most the broker's transaction.max.timeout.ms), and nothing was written;"
              + " --no-transaction has no limit",
          error);
    }
    return KafkaErrors.explain(topic, error);
  }
}
