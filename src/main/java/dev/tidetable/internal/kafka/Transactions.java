package dev.tidetable.internal.kafka;

import dev.tidetable.internal.window.Pause;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;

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
    List<String> open = list(cluster, Set.of(TransactionState.ONGOING), prefix);
    if (!open.isEmpty()) {
      cluster.await(cluster.admin().fenceProducers(open).all());
    }
    awaitEnded(cluster, prefix);
  }

  /** Waits until the markers are written of the transactions with this prefix that are ending. */
  public static void awaitEnded(Cluster cluster, String prefix) {
    Instant deadline = Instant.now().plus(Clients.PATIENCE);
    while (!list(cluster, ENDING, prefix).isEmpty() && Instant.now().isBefore(deadline)) {
      Pause.of(Duration.ofMillis(5));
    }
  }

  private static List<String> list(Cluster cluster, Set<TransactionState> states, String prefix) {
    return cluster
        .await(
            cluster
                .admin()
                .listTransactions(new ListTransactionsOptions().filterStates(states))
                .all())
        .stream()
        .map(TransactionListing::transactionalId)
        .filter(id -> id.startsWith(prefix))
        .toList();
  }
}
