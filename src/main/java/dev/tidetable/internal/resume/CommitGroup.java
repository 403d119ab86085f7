package dev.tidetable.internal.resume;

import dev.tidetable.internal.plan.Identity;
import dev.tidetable.internal.spi.ResumableSink;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

/**
 * Outputs that commit together, but apart from the run's ledger, so that they have receipts of
 * their own.
 *
 * @param log names the place of those receipts
 * @param outputs by name, in the order of their names
 */
public record CommitGroup(String log, Map<String, ResumableSink> outputs) implements Serializable {
  /** Any of them speaks for all in what concerns their transactions. */
  public ResumableSink first() {
    return outputs.values().iterator().next();
  }

  /**
   * What these outputs and their log have for ids now, by their names. One that is missing has
   * none.
   */
  Map<String, String> ids() {
    Map<String, String> ids = new TreeMap<>();
    outputs.forEach((name, output) -> ids.compute(name, (same, none) -> output.id()));
    ids.compute(log, (same, none) -> first().idOf(log));
    return ids;
  }

  /** Refuses to go on if an output or the log is not the one that has its id in {@code stored}. */
  public void requireSame(Map<String, String> stored, Identity run) {
    Map<String, String> now = ids();
    outputs.forEach((name, output) ->
        Refusals.requireSameOutput(output.name(), stored.getOrDefault(name, ""), now.get(name)));
    if (!stored.getOrDefault(log, "").equals(now.get(log))) {
      throw Refusals.ledgerIsGone(run);
    }
  }
}
