package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.io.Pause;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.slf4j.LoggerFactory;

/** Ends transactions from outside their producers, and waits for the end to reach readers. */
public final class Transactions {
  private static final Set<TransactionState> ENDING =
      Set.of(
          TransactionState.PREPARE_COMMIT,
          TransactionState.PREPARE_ABORT,
          TransactionState.PREPARE_EPOCH_FENCE);

  private Transactions() {}

  /**
   * Aborts the open transactions whose ids start with {@code prefix}, so that no reader waits for
   * them.
   */
  public static void abortOpen(Cluster cluster, String prefix) {
    List<String> open =
        ids(cluster.ask(() -> list(cluster, Set.of(TransactionState.ONGOING))), prefix);
    if (!open.isEmpty()) {
      cluster.ask(() -> cluster.admin().fenceProducers(open).all());
    }
    awaitEnded(cluster, prefix);
  }

  /** As {@link #abortOpen}, for work that is ending and must not wait for a broker that is away. */
  @SuppressWarnings("try")
  public static void abandon(Topic topic, String prefix) {
    try (BrokerWait unused = BrokerWait.forbid();
        Cluster cluster = Cluster.of(topic)) {
      abortOpen(cluster, prefix);
    } catch (TidetableException brokerAway) {
      // Then they time out, or the next start aborts them.
    }
  }

  /**
   * Waits a while for the markers of the transactions with this prefix that are ending. Their
   * outcome is settled, so a broker that fails meanwhile is no failure of theirs.
   */
  @SuppressWarnings("try")
  public static void awaitEnded(Cluster cluster, String prefix) {
    Instant deadline = Instant.now().plus(Clients.PATIENCE);
    try (BrokerWait unused = BrokerWait.forbid()) {
      while (!ids(cluster.await(ending(cluster)), prefix).isEmpty()
          && Instant.now().isBefore(deadline)) {
        Pause.of(Duration.ofMillis(5));
      }
    } catch (TidetableException | KafkaException e) {
      LoggerFactory.getLogger(Transactions.class).debug("Did not see the transactions end.", e);
    }
  }

  static Future<Collection<TransactionListing>> ending(Cluster cluster) {
    return list(cluster, ENDING);
  }

  private static Future<Collection<TransactionListing>> list(
      Cluster cluster, Set<TransactionState> states) {
    return cluster
        .admin()
        .listTransactions(new ListTransactionsOptions().filterStates(states))
        .all();
  }

  private static List<String> ids(Collection<TransactionListing> listed, String prefix) {
    return listed.stream()
        .map(TransactionListing::transactionalId)
        .filter(id -> id.startsWith(prefix))
        .toList();
  }
}
