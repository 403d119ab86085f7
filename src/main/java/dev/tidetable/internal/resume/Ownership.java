package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.plan.Identity;
import java.io.Serializable;
import java.util.List;

/**
 * One start's right to commit a run's results. It lasts until another start writes the manifest to
 * the ledger, or one of the topics is deleted. A {@link Fence} checks that.
 *
 * @param inputs in the order of their ranks
 * @param home as in {@link RunRequest}
 * @param outputs those on that cluster
 * @param rejected the name of the topic for rejected events, there too
 * @param holder the same for every start from one local state folder, which has a lock of its own.
 *     Such a start takes over from a killed one at once.
 * @param offset of the manifest that this start wrote to the ledger
 */
public record Ownership(
    Identity identity,
    List<KnownTopic> inputs,
    Topic home,
    List<KnownTopic> outputs,
    String rejected,
    String ledgerId,
    String holder,
    long offset)
    implements Serializable {
  /** A topic, and the id that it had at the start. */
  public record KnownTopic(Topic topic, String id) implements Serializable {}

  /**
   * The start of this copy's transactional ids. Copies that can be alive at once share none, since
   * taking up an id aborts whoever has it.
   */
  public String transactionPrefix() {
    return identity.transactionPrefix() + "-" + Identity.digest(holder);
  }

  public Topic ledger() {
    return Ledger.topicOf(identity.name(), home);
  }
}
