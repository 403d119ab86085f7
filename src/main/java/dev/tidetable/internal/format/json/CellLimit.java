package dev.tidetable.internal.format.json;

import dev.tidetable.internal.io.HeapShare;
import dev.tidetable.table.TidetableException;

/**
 * Bounds rows times columns. A row has a cell for each column that any row has had, so a small
 * event can make a table that no heap holds.
 */
final class CellLimit {
  static final String REASON = "the rows times the columns are past the limit of 4,000,000 cells";

  /** Fixed, so that every reader rejects the same events. */
  private static final long OF_EVENT = 4_000_000;

  /** A batch is copied several times on its way to the output. */
  private static final int BYTES_PER_CELL = 32;

  private static final long OF_BATCH = Math.min(OF_EVENT, HeapShare.BATCH.bytes() / BYTES_PER_CELL);

  private static final int TIME_AND_KEY = 2;

  private CellLimit() {}

  /** Rejects an event that has reached so many rows. */
  static void require(int rows, int columns) {
    if ((long) rows * (columns + TIME_AND_KEY) > OF_EVENT) {
      throw new TidetableException(REASON);
    }
  }

  /** Whether a batch of so many rows should take no further event. */
  static boolean fillsBatch(int rows, int columns) {
    return (long) rows * (columns + TIME_AND_KEY) >= OF_BATCH;
  }

  /** The rows to make room for in a batch that ends when it is full. */
  static int expectedRows(int events, int columns) {
    return (int) Math.min(events, OF_BATCH / (columns + TIME_AND_KEY));
  }
}
