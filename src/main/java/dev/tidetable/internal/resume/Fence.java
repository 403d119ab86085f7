package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.Clusters;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.RunTopics;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicIds;
import dev.tidetable.internal.connector.kafka.Transactions;
import dev.tidetable.internal.io.Pause;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * Stops a copy of a run whose {@link Ownership} has ended. One thread uses it.
 *
 * <p>A copy opens a transaction, asks whether it still owns the run, and then commits. A start
 * takes the run over, aborts all open transactions, and then reads what was committed. So if the
 * answer was yes, the transaction was open before the takeover: it is either aborted, or committed
 * where the new copy sees it. No clock is involved, so a pause of any length changes nothing.
 */
public final class Fence implements AutoCloseable {
  /** As long as a producer waits for a broker. The job's restart strategy counts on that. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Ownership owner;
  private final LaterStarts laterStarts;
  private final Clusters clusters = new Clusters();
  private @Nullable String rejectedId;

  /** It connects at the first question. */
  public Fence(Ownership owner) {
    this.owner = owner;
    // A successor's manifest must be seen past this copy's own open transaction.
    this.laterStarts =
        new LaterStarts(owner.ledger(), owner.offset() + 1, IsolationLevel.READ_UNCOMMITTED);
  }

  /** Before a worker writes: the check, and what a start does for the job, once more. */
  public void prepare() {
    patiently(() -> {
      rejectedId = check();
      if (rejectedId == null) {
        createRejected();
        rejectedId = check();
      }
      abortOthers();
    });
  }

  /**
   * Throws unless what is in an open transaction now may be committed.
   *
   * @throws IllegalStateException if the job must restart, to send it again
   */
  public void requireMayCommit() {
    patiently(() -> {
      if (!Objects.equals(check(), rejectedId)) {
        throw new IllegalStateException("the topic " + owner.rejected() + " was deleted");
      }
    });
  }

  /** Throws the refusal that a start would give, or that another copy has taken over. */
  public void requireOwner() {
    patiently(this::check);
  }

  /**
   * Aborts what other copies have open. One that was paused can still begin a transaction, which
   * would hold up the output's readers if it were then paused again or killed.
   */
  void abortOthers() {
    laterStarts.abortUnlessAny(
        home(),
        id ->
            id.startsWith(owner.identity().transactionPrefix())
                && !id.startsWith(owner.transactionPrefix()));
  }

  /** So that a change to its settings is told of before the ledger has lost anything. */
  void requireCompactedLedger() {
    RunTopics.requireCompacted(home(), owner.ledger().name());
  }

  /** That topic may be deleted to empty it, and a start would make it again. */
  void createRejected() {
    RunTopics.createRejected(home(), owner.rejected(), owner.home().name());
  }

  /** Asks once, and gives the id of the topic for rejected events. */
  @Nullable String check() {
    Identity identity = owner.identity();

    String ledger = owner.ledger().name();
    Stream<String> atHome =
        Stream.concat(owner.inputs().stream(), owner.outputs().stream())
            .map(Ownership.KnownTopic::topic)
            .filter(owner.home()::hasClientOf)
            .map(Topic::name);
    Map<String, String> ids =
        TopicIds.now(
            home(), Stream.concat(Stream.of(ledger, owner.rejected()), atHome).distinct().toList());
    try {
      for (Ownership.KnownTopic input : owner.inputs()) {
        String name = input.topic().name();
        Map<String, String> there =
            owner.home().hasClientOf(input.topic())
                ? ids
                : TopicIds.now(clusters.of(input.topic()), List.of(name));
        Refusals.requireSameInput(name, input.id(), there.get(name));
      }
      for (Ownership.KnownTopic output : owner.outputs()) {
        Refusals.requireSameOutput(
            output.topic().name(), output.id(), ids.get(output.topic().name()));
      }

      if (!owner.ledgerId().equals(ids.get(ledger))) {
        throw Refusals.ledgerIsGone(identity);
      }
      if (laterStarts.any()) {
        throw Refusals.takenOver(identity);
      }
    } catch (TidetableException e) {
      if (!KafkaErrors.isPassing(e)) {
        // They will never be committed, and readers would wait for them.
        Transactions.abortOpen(home(), owner.transactionPrefix());
      }
      throw e;
    }
    return ids.get(owner.rejected());
  }

  @Override
  public void close() {
    clusters.close();
    laterStarts.close();
  }

  private Cluster home() {
    return clusters.of(owner.home());
  }

  private static void patiently(Runnable question) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        question.run();
        return;
      } catch (TidetableException e) {
        if (!KafkaErrors.isPassing(e)
            || Thread.currentThread().isInterrupted()
            || Instant.now().isAfter(deadline)) {
          throw e;
        }
        Pause.of(Duration.ofMillis(200));
      }
    }
  }
}
