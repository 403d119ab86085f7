package dev.tidetable.internal.rows;

import dev.tidetable.internal.io.HeapShare;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One sorter's part of {@link HeapShare#SORTING}. A sorter cannot know how many more will be
 * opened, so each takes some of what the open ones have left.
 */
final class SorterShare implements AutoCloseable {
  private static final long MOST = 256 << 20;
  private static final long ALL = HeapShare.SORTING.bytes();

  /** With less, runs would be too short to merge in a few passes. */
  private static final long LEAST = ALL / 64;

  private static final AtomicLong FREE = new AtomicLong(ALL);

  private final long bytes = partOf(FREE.getAndUpdate(free -> free - partOf(free)));
  private boolean returned;

  /** Under half, since the one sorter that is sorting takes up to four times its part. */
  private static long partOf(long free) {
    return Math.min(MOST, Math.max(LEAST, free * 2 / 5));
  }

  long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    if (!returned) {
      returned = true;
      FREE.addAndGet(bytes);
    }
  }
}
