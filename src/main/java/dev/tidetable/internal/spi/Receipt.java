package dev.tidetable.internal.spi;

import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Proof that a transaction was committed, since it is committed with that.
 *
 * @param writer the subtask that wrote it
 * @param token random, since checkpoint numbers repeat after a restore
 */
public record Receipt(String runId, int writer, long token) {
  /** The token of each writer's last committed transaction in one run. */
  public static Map<Integer, Long> tokens(Collection<Receipt> newest, String runId) {
    return newest.stream()
        .filter(receipt -> receipt.runId().equals(runId))
        .collect(Collectors.toMap(Receipt::writer, Receipt::token));
  }
}
