package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Follows a ledger from an offset on, for the manifest by which a start takes the run over. */
final class LaterStarts implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Topic ledger;
  private final long from;
  private final IsolationLevel isolation;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private boolean seen;

  LaterStarts(Topic ledger, long from, IsolationLevel isolation) {
    this.ledger = ledger;
    this.from = from;
    this.isolation = isolation;
  }

  /** Whether any start has taken over, up to this very moment. */
  boolean any() {
    return seen || KafkaErrors.explained(ledger, this::readToEnd);
  }

  /**
   * Aborts the open transactions with these ids, unless the run has been taken over. They are
   * listed before that is asked, so that no pause lets a successor's be among them.
   *
   * @return false if it left some open
   */
  boolean abortUnlessAny(Cluster cluster, Predicate<String> ids) {
    var ongoing = new ListTransactionsOptions().filterStates(Set.of(TransactionState.ONGOING));
    List<String> open =
        cluster.ask(() -> cluster.admin().listTransactions(ongoing).all()).stream()
            .map(TransactionListing::transactionalId)
            .filter(ids)
            .toList();
    if (open.isEmpty()) {
      return true;
    }
    if (cluster.find(ledger.name()) != null && any()) {
      return false;
    }
    cluster.await(cluster.admin().fenceProducers(open).all());
    return true;
  }

  @Override
  public void close() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private boolean readToEnd() {
    TopicPartition only = ledger.partition(0);
    if (consumer == null) {
      consumer =
          Clients.consumer(
              ledger, Map.of("isolation.level", isolation.toString(), "fetch.max.wait.ms", "0"));
      consumer.assign(List.of(only));
      consumer.seek(only, from);
    }
    long end = consumer.endOffsets(List.of(only), Clients.PATIENCE).getOrDefault(only, from);
    Instant deadline = Instant.now().plus(Clients.PATIENCE);
    while (!seen && consumer.position(only, Clients.PATIENCE) < end) {
      if (Instant.now().isAfter(deadline)) {
        throw new TimeoutException("the ledger was not read to its end");
      }
      seen = consumer.poll(POLL).records(only).stream().anyMatch(Ledger::isManifest);
    }
    return seen;
  }
}
