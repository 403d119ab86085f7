package dev.tidetable.internal.resume;

import dev.tidetable.internal.kafka.Cluster;
import dev.tidetable.internal.kafka.Topic;
import dev.tidetable.internal.kafka.Transactions;
import dev.tidetable.table.TidetableException;
import org.apache.kafka.common.IsolationLevel;

/**
 * How a start comes to own its run: the other half of the {@link Fence}. It gives way to any start
 * that has taken over since it was made, so that one which is paused during its checks harms
 * nobody.
 */
final class Takeover implements AutoCloseable {
  private final Cluster cluster;
  private final Topic ledger;
  private final Identity identity;
  private final Takeovers others;

  Takeover(Cluster cluster, Topic ledger, Identity identity) {
    this.cluster = cluster;
    this.ledger = ledger;
    this.identity = identity;
    long end = 0;
    if (cluster.find(ledger.name()) != null) {
      RunTopics.requireCompacted(cluster, ledger.name());
      end = cluster.ends(ledger.name(), IsolationLevel.READ_UNCOMMITTED).getOrDefault(0, 0L);
    }
    this.others = new Takeovers(ledger, end);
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
  long complete(Manifest manifest, Ledger checked) {
    if (others.any()) {
      throw Refusals.anotherCopy(identity.name(), "");
    }
    long offset = Ledger.store(cluster, ledger, manifest);
    try (Takeovers later = new Takeovers(ledger, offset + 1)) {
      Ledger now = settle(later);
      if (later.any()) {
        throw Refusals.anotherCopy(identity.name(), "");
      }
      if (!now.receipts().equals(checked.receipts())) {
        // A paused copy woke during the checks. Its state is the newest, and must stay usable.
        if (checked.manifest() != null) {
          Ledger.store(cluster, ledger, checked.manifest());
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

  private Ledger settle(Takeovers since) {
    String prefix = identity.transactionPrefix();
    since.abortUnlessAny(cluster, id -> id.startsWith(prefix));
    Transactions.awaitEnded(cluster, prefix);
    return cluster.find(ledger.name()) == null ? Ledger.EMPTY : Ledger.read(cluster, ledger);
  }
}
