package dev.tidetable.internal.resume;

import dev.tidetable.internal.spi.ResumableSink;
import java.io.Serializable;
import java.util.Map;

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
}
