package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.TopicIds;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.table.TidetableException;
import org.jspecify.annotations.Nullable;

/** The refusals that both a start and a running job give. */
public final class Refusals {
  private Refusals() {}

  /** {@code now} is the topic's id, or null if there is no such topic. */
  static void requireSameInput(String topic, String id, @Nullable String now) {
    if (!id.equals(now)) {
      throw new TidetableException(TopicIds.inputDeleted(topic, now) + "; start over with --fresh");
    }
  }

  static void requireSameOutput(String output, String id, @Nullable String now) {
    if (!id.equals(now)) {
      throw new TidetableException(
          "the output topic "
              + output
              + " was deleted, so going on would leave out its earlier results; start over with"
              + " --fresh");
    }
  }

  public static TidetableException ledgerIsGone(Identity run) {
    return new TidetableException(
        "the record of what "
            + run.name()
            + " has committed is gone from Kafka, so its state cannot be checked against "
            + run.output()
            + "; start over with --fresh");
  }

  static TidetableException takenOver(Identity run) {
    return new TidetableException(
        "another copy has taken over the run "
            + run.name()
            + ", so this one has lost the lock and commits nothing more; leave the run to that"
            + " copy");
  }

  /** {@code where} is empty, or names the other's machine. */
  static TidetableException anotherCopy(String name, String where) {
    return new TidetableException(
        "another copy of the run "
            + name
            + " is running"
            + where
            + "; stop it first, or give this one another --name and --out");
  }
}
