package dev.tidetable.internal.window;

import java.time.Duration;

/**
 * The end of the input at which a run stops that will go on later. Rows that are within the delay
 * may still be on their way, and a time window that had closed would reject them.
 *
 * @param askedAt by the clock, in milliseconds; no later than the end was looked up
 */
record PresentEnd(long askedAt, Duration delay) {
  private static final long NANOS_PER_MILLI = 1_000_000;

  /**
   * Whether a time window has to stay open, though its group has a later row.
   *
   * @param newest the latest time of any row
   * @param lastSeen by the clock, when the group last had a row
   */
  boolean keepsOpen(long windowEnd, long newest, long lastSeen) {
    boolean waitedOut =
        Long.compareUnsigned(newest - windowEnd, delay.toNanos()) >= 0
            || lastSeen + delay.toMillis() <= askedAt;
    // Old rows under the default delay are history that has settled, or no backfill would finish.
    boolean settled =
        delay.compareTo(WindowSpec.DEFAULT_MAX_DELAY) <= 0
            && windowEnd / NANOS_PER_MILLI + delay.toMillis() <= askedAt;
    return !waitedOut && !settled;
  }
}
