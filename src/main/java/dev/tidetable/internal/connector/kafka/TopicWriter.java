package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.text.Durations;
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
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Appends to a topic from the calling thread: all or nothing, unless it is to use no transaction.
 */
public final class TopicWriter implements AutoCloseable {
  private static final String STOPPED = "stopped before the write was committed";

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
  private final BrokerWait wait = BrokerWait.current();
  private boolean open;
  private boolean sentAny;
  private volatile boolean committing;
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
      if (!wait.isOver()) {
        // Such as that of a write that was killed. Readers would not see this one's rows either.
        Backlog.of(cluster, topic.name()).reportHiddenRows(cluster, topic.name(), wait::notice);
      }
    }
    Properties properties = Clients.producerProperties(topic, rules.maxMessageBytes(), limit);
    if (transactional) {
      properties.put("transactional.id", transactionalId);
    }
    transactionTimeout = transactional ? properties.getProperty("transaction.timeout.ms") : null;
    producer = Clients.create(topic, () -> new KafkaProducer<>(properties));
    sender = new RowSender(topic.name(), rules, format, this::send);
    if (transactional) {
      try {
        repeatUntilAnswered(producer::initTransactions);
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

  /**
   * Returns once readers can see all that was written, and more may be written after it. It never
   * throws once the rows are committed, since its caller would write them again.
   */
  public void commit() {
    try {
      producer.flush();
      checkSent();
    } catch (KafkaException e) {
      throw explain(e);
    }
    if (open) {
      commitTransaction();
      awaitMarkers();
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
    }
    OpenWrites.remove(abort);
    try {
      producer.close(Duration.ZERO);
    } catch (KafkaException e) {
      LoggerFactory.getLogger(TopicWriter.class).debug("The producer did not close cleanly.", e);
    }
  }

  private void commitTransaction() {
    // Set before the other is read, here and in abortFromOutside, so one of the two gives way.
    committing = true;
    try {
      if (aborted) {
        throw new TidetableException(STOPPED);
      }
      repeatUntilAnswered(producer::commitTransaction);
      open = false;
    } catch (KafkaException e) {
      // Shut out by abortFromOutside, it cannot tell whether its commit came first.
      if (!aborted
          && (hasExpired(e) || KafkaErrors.find(e, TransactionAbortableException.class) != null)) {
        throw explain(e);
      }
      // The producer allows no abort while a commit may be under way.
      open = false;
      throw new TidetableException(
          unknownOutcome("the broker at " + topic.bootstrap() + " did not confirm the commit"), e);
    } finally {
      committing = false;
    }
  }

  /** The producer goes on with a call that has timed out, and a second call awaits the same. */
  private void repeatUntilAnswered(Runnable call) {
    BrokerWait current = BrokerWait.current();
    while (true) {
      try {
        call.run();
        current.answered(topic);
        return;
      } catch (TimeoutException e) {
        if (!current.expects(topic)) {
          throw e;
        }
        current.waiting(topic, BrokerWait.SILENT);
      }
    }
  }

  private String unknownOutcome(String why) {
    return why
        + ", so it is not known whether the rows are in "
        + topic.name()
        + ": all of them are, or none. Before writing them again, look at its end with \"tidetable"
        + " read "
        + topic
        + " --from -5\"";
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
      sentAny = true;
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  /**
   * A commit returns before its markers are written, and a read that follows at once would miss the
   * rows.
   */
  @SuppressWarnings("try")
  private void awaitMarkers() {
    try (BrokerWait unused = BrokerWait.forbid();
        Cluster cluster = Cluster.of(topic)) {
      Transactions.awaitEnded(cluster, transactionalId);
    } catch (TidetableException nameIsGone) {
      // The rows are committed all the same.
    }
  }

  /** The producer belongs to the writing thread, so the broker is asked to shut it out. */
  private void abortFromOutside() {
    aborted = true;
    if (committing) {
      wait.notice(unknownOutcome("stopped during the commit"));
    }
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

  private static boolean hasExpired(Exception error) {
    return Stream.of(
            ProducerFencedException.class,
            InvalidProducerEpochException.class,
            InvalidTxnStateException.class)
        .anyMatch(type -> KafkaErrors.find(error, type) != null);
  }

  private TidetableException explain(Exception error) {
    if (aborted) {
      return new TidetableException(STOPPED, error);
    }
    if (hasExpired(error) && transactionTimeout != null) {
      return new TidetableException(
          "the write is past the limit of one transaction ("
              + Durations.format(Duration.ofMillis(Long.parseLong(transactionTimeout)))
              + ", at most the broker's transaction.max.timeout.ms), and nothing was written;"
              + " --no-transaction has no limit",
          error);
    }
    TidetableException explained = KafkaErrors.explain(topic, error);
    return transactionTimeout == null && sentAny
        ? new TidetableException(
            explained.getMessage() + ". With no transaction, some rows may be in " + topic.name(),
            error)
        : explained;
  }
}
