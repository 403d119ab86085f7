package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.spi.PassingFailure;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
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
 * Appends to topics from the calling thread: all or nothing, unless it is to use no transaction.
 */
final class TopicProducer implements AutoCloseable {
  private static final String STOPPED = "stopped before the write was committed";

  /**
   * A crashed run's open transaction holds readers up for this long, unless it is started again.
   */
  private static final Duration LONGEST_OF_A_RUN = Duration.ofMinutes(5);

  private final Topic topic;
  private final boolean resumes;
  private final @Nullable String transactionTimeout;
  private final String transactionalId;
  private final Cluster cluster;
  private final Map<String, TopicRules> rules = new HashMap<>();
  private final KafkaProducer<byte[], byte[]> producer;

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
   * For these topics, which are on one cluster and need not exist yet.
   *
   * @param runWriter the name of a writer of a run that resumes; null for any other write
   */
  TopicProducer(List<KafkaEndpoint> outputs, @Nullable String runWriter) {
    this.topic = outputs.getFirst().topic();
    this.resumes = runWriter != null;
    this.transactionalId = runWriter == null ? "tidetable-write-" + UUID.randomUUID() : runWriter;
    this.cluster = Cluster.of(topic);
    boolean transactional = resumes || outputs.getFirst().transactional();
    try {
      Duration limit = transactional ? cluster.transactionLimit() : Duration.ofMinutes(1);
      limit = resumes ? Collections.min(List.of(limit, LONGEST_OF_A_RUN)) : limit;
      int maxBytes = Clients.MAX_RECORD_BYTES;
      for (KafkaEndpoint output : outputs) {
        if (output.missing() == MissingTopic.FAIL || cluster.find(output.name()) != null) {
          maxBytes = Math.min(maxBytes, rules(output.name()).maxMessageBytes());
        }
      }
      Properties properties = Clients.producerProperties(topic, maxBytes, limit);
      if (transactional) {
        properties.put("transactional.id", transactionalId);
      }
      transactionTimeout = transactional ? properties.getProperty("transaction.timeout.ms") : null;
      producer = Clients.create(topic, () -> new KafkaProducer<>(properties));
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
    if (transactional) {
      try {
        repeatUntilAnswered(producer::initTransactions);
      } catch (KafkaException e) {
        close();
        throw explain(e);
      }
      OpenWrites.add(abort);
    }
  }

  /** A missing topic is created, but only if it would take the rows of {@code first}. */
  TopicRules open(KafkaEndpoint output, Timetable first) {
    String name = output.name();
    if (!rules.containsKey(name)) {
      TopicRules asCreated =
          new TopicRules(output.partitions(), false, Clients.MAX_RECORD_BYTES, -1);
      new RowSender(name, asCreated, output.format(), record -> {}).send(first, null);
      cluster.create(name, output.partitions());
    } else if (!wait.isOver()) {
      // Such as that of a write that was killed. Readers would not see this one's rows either.
      Backlog.of(cluster, name).reportHiddenRows(cluster, name, wait::notice);
    }
    return rules(name);
  }

  /** Returns once the broker has all that was sent, which it shows to nobody yet. */
  void flush() {
    try {
      producer.flush();
      checkSent();
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  /**
   * Returns once readers can see all that was written, and more may be written after it. It never
   * throws once the rows are committed, since its caller would write them again.
   */
  void commit() {
    flush();
    if (open) {
      commitTransaction();
      // A commit returns before its markers are written, and a read at once would miss the rows.
      Transactions.awaitEnded(cluster, transactionalId);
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
    cluster.close();
    try {
      producer.close(Duration.ZERO);
    } catch (KafkaException e) {
      LoggerFactory.getLogger(TopicProducer.class).debug("The producer did not close cleanly.", e);
    }
  }

  private TopicRules rules(String name) {
    return rules.computeIfAbsent(name, cluster::rules);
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
  void send(ProducerRecord<byte[], byte[]> record) {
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

  /** The producer belongs to the writing thread, so the broker is asked to shut it out. */
  private void abortFromOutside() {
    aborted = true;
    if (committing) {
      wait.notice(unknownOutcome("stopped during the commit"));
    }
    try (Cluster own = Cluster.of(topic)) {
      own.await(own.admin().fenceProducers(List.of(transactionalId)).all());
      Transactions.awaitEnded(own, transactionalId);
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
    if (hasExpired(error) && resumes) {
      return new PassingFailure("the transaction has expired, or was taken back", error);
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
