package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.progress.LookAhead;

/**
 * Where a reader goes on in one partition.
 *
 * @param offset the consumer's own, which passes commit markers and aborted records too
 * @param looked how far the records after it have been looked over
 */
public record ReadPosition(long offset, LookAhead.Mark looked) {
  public static ReadPosition at(long offset) {
    return new ReadPosition(offset, LookAhead.Mark.NONE);
  }
}
