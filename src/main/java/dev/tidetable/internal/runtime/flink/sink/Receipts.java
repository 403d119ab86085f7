package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.io.StoredJson;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.internal.resume.Ledger;
import dev.tidetable.internal.resume.Manifest;
import dev.tidetable.internal.resume.Refusals;
import dev.tidetable.table.TidetableException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a checkpoint knows of the run's transactions, to be held against the ledger at a restore.
 *
 * @param tokens for each writer, that of its last transaction known to be committed, then those of
 *     the transactions since, in order. They commit in that order too.
 */
public record Receipts(int format, String runId, Map<Integer, List<Long>> tokens) {
  /** Of the list that holds each writer's part, as JSON. */
  public static final String STATE_NAME = "receipts";

  /** The token of a writer that has committed nothing. */
  static final long NOTHING = 0;

  /**
   * The tokens of the transactions that these checkpointed parts expect and that were never
   * committed. It refuses state that the ledger does not match, with which results would be
   * repeated or left out.
   */
  public static Set<Long> lost(
      Iterable<byte[]> parts, Ledger ledger, Identity identity, String runId) {
    // An empty ledger would pass for one whose first transactions were all lost.
    if (ledger.manifest() == null) {
      throw Refusals.ledgerIsGone(identity);
    }
    if (!ledger.manifest().runId().equals(runId) && parts.iterator().hasNext()) {
      throw ofAnotherRun(identity);
    }
    return lost(parts, ledger.tokens(runId), identity, runId);
  }

  /** As above, for outputs whose writers have last committed these tokens. */
  static Set<Long> lost(
      Iterable<byte[]> parts, Map<Integer, Long> committed, Identity identity, String runId) {
    Map<Integer, List<Long>> known = new HashMap<>();
    for (byte[] json : parts) {
      Receipts part = StoredJson.read(json, Receipts.class, "the restored state");
      Manifest.requireKnownFormat(part.format());
      if (!part.runId().equals(runId)) {
        throw ofAnotherRun(identity);
      }
      known.putAll(part.tokens());
    }
    committed.keySet().forEach(writer -> known.putIfAbsent(writer, List.of(NOTHING)));
    Set<Long> lost = new HashSet<>();
    known.forEach((writer, tokens) -> {
      int last = tokens.indexOf(committed.getOrDefault(writer, NOTHING));
      if (last < 0 && committed.containsKey(writer)) {
        throw new TidetableException(
            "the restored state is older than the results in "
                + identity.output()
                + ", so going on would write some again; use the run's newest savepoint or"
                + " checkpoint, or start over with --fresh");
      }
      if (last < 0) {
        throw Refusals.ledgerIsGone(identity);
      }
      lost.addAll(tokens.subList(last + 1, tokens.size()));
    });
    return lost;
  }

  private static TidetableException ofAnotherRun(Identity identity) {
    return new TidetableException(
        "the restored state is of another run than "
            + identity.name()
            + ", or from before its last --fresh; restore one of its own, or start over with"
            + " --fresh");
  }
}
