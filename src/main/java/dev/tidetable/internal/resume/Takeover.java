package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.RunTopics;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.Transactions;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.table.TidetableException;
import org.apache.kafka.common.IsolationLevel;

/**
 * How a start comes to own its run: the other half of the {@link Fence}. It gives way to any start
 * that has taken over since it was made, so that one which is paused during its checks harms
 * nobody.
 */
final class Takeover implements AutoCloseable {
  /**
   * A start reads the ledger to its end before it goes on, so a manifest that is aborted, or behind
   * an open transaction, is of none that has got anywhere.
   */
  private static final IsolationLevel ISOLATION = IsolationLevel.READ_COMMITTED;

  private final Cluster cluster;
  private final Topic ledger;
  private final Identity identity;
  private final LaterStarts others;

  Takeover(Cluster cluster, Topic ledger, Identity identity) {
    this.cluster = cluster;
    this.ledger = ledger;
    this.identity = identity;
    long end = 0;
    if (cluster.find(ledger.name()) != null) {
      RunTopics.requireCompacted(cluster, ledger.name());
      end = cluster.ends(ledger.name(), ISOLATION).getOrDefault(0, 0L);
    }
    this.others = new LaterStarts(ledger, end, ISOLATION);
  }

  /** Ends the transactions that earlier copies left open, and gives what is then committed. */
  Ledger settle() {
    return settle(others);
  }

  /**
   * Takes the run over, and gives the offset of its manifest.
   *
   * @param checked the ledger that the start's checks were made against
   */
  long complete(ManifestWriter writer, Manifest manifest, Ledger checked) {
    long offset = writer.store(manifest, () -> requireNone(others));
    try (LaterStarts later = new LaterStarts(ledger, offset + 1, ISOLATION)) {
      Ledger now = settle(later);
      requireNone(later);
      if (!now.receipts().equals(checked.receipts())) {
        // A paused copy woke during the checks. Its state is the newest, and must stay usable.
        if (checked.manifest() != null) {
          writer.store(checked.manifest(), () -> requireNone(later));
        }
        throw new TidetableException(
            "another copy of the run "
                + identity.name()
                + " committed results while this one was starting, and has now lost the lock; start"
                + " again, from that copy's state");
      }
    }
    return offset;
  }

  @Override
  public void close() {
    others.close();
  }

  private Ledger settle(LaterStarts since) {
    String prefix = identity.transactionPrefix();
    if (!since.abortUnlessAny(cluster, id -> id.startsWith(prefix))) {
      throw Refusals.anotherCopy(identity.name(), "");
    }
    Transactions.awaitEnded(cluster, prefix);
    return cluster.find(ledger.name()) == null ? Ledger.EMPTY : Ledger.read(cluster, ledger);
  }

  private void requireNone(LaterStarts since) {
    if (since.any()) {
      throw Refusals.anotherCopy(identity.name(), "");
    }
  }
}
