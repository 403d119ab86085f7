package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.Watermarks;
import java.time.Duration;

/**
 * The time that drives wake-ups and --close-after: the watermark, plus the time that a live run has
 * spent caught up since that last moved. It never falls.
 */
public final class StreamTime {
  /**
   * Readers report every tenth of a second or so. A longer jump is time in which one was behind.
   */
  private static final long LONGEST_BETWEEN_REPORTS = 2000;

  private final long delayMillis;
  private long time = Watermarks.NONE;
  private long watermark = Watermarks.NONE;
  private long idle;
  private boolean isLive;

  /** By the clock: up to when idle time is counted, and when rows last came. */
  private long countedUpTo;

  private long rowsCameAt;

  StreamTime(Duration maxDelay) {
    this.delayMillis = maxDelay.toMillis();
  }

  long now() {
    return time;
  }

  /** What a later start goes on from. The first element is the stream time itself. */
  public long[] stored() {
    return new long[] {time, watermark, idle};
  }

  public void restore(long[] stored) {
    time = stored[0];
    watermark = stored[1];
    idle = stored[2];
  }

  /** From this moment of the clock on, time counts if the run is live. */
  void setLive(boolean live, long millis) {
    isLive = live;
    countedUpTo = millis;
    rowsCameAt = millis;
  }

  void noteRows(long millis) {
    rowsCameAt = millis;
  }

  /** Takes a time up to which all rows have come, at a moment of the clock. */
  void follow(long reached, long millis, boolean hasReports) {
    if (reached > watermark) {
      watermark = reached;
      idle = 0;
      time = Math.max(time, reached);
      // A test's clock jumps, past the moment at which the rows had waited out their delay.
      countedUpTo = hasReports ? millis : Math.min(millis, rowsCameAt + delayMillis);
    }
  }

  /**
   * Takes the last moment at which all readers had caught up.
   *
   * @param isReported whether they have said so; else they are never behind
   */
  void countUpTo(long millis, boolean isReported) {
    long passed = millis - countedUpTo;
    if (!isLive || passed <= 0) {
      return;
    }
    countedUpTo = millis;
    if (watermark != Watermarks.NONE && !(isReported && passed > LONGEST_BETWEEN_REPORTS)) {
      idle += passed * Watermarks.NANOS_PER_MILLI;
      long ceiling = (millis - delayMillis) * Watermarks.NANOS_PER_MILLI;
      time = Math.max(time, Math.min(watermark, ceiling - idle) + idle);
    }
  }
}
