package dev.tidetable.internal.io;

/**
 * What each buffer may take of the heap. Even all together they are less than the heap, and no run
 * fills them all: the rest is for the groups' state.
 */
public enum HeapShare {
  /** The rows that all open sorters hold. */
  SORTING(4),
  /** A table that is read at once. One that is larger is refused. */
  LARGEST_TABLE(4),
  /** Rows that wait for a partition that is behind. */
  WAITING_ROWS(4),
  /** A batch of decoded events, with its copies on the way to the output. */
  BATCH(16),
  /** Batches that are being joined for the engine. */
  GATHERING(32),
  /** The records of one poll of a topic, for all readers together. */
  POLL(32),
  /** The rows that readers decode before they hand them on. */
  FETCH(128),
  /** What a look-ahead has found of a topic's stragglers. */
  LOOK_AHEAD(32),
  /** Results that are not yet committed. More go to a file. */
  JOURNAL(32),
  /** Events that were read again because their rows are rejected. */
  LATE_EVENTS(32);

  private final int divisor;

  HeapShare(int divisor) {
    this.divisor = divisor;
  }

  public long bytes() {
    return Runtime.getRuntime().maxMemory() / divisor;
  }
}
