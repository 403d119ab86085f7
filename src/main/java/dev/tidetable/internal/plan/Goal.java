package dev.tidetable.internal.plan;

import java.io.Serializable;

/**
 * When a run ends by itself.
 *
 * @param untilEnd at the input's end as of the start
 * @param drain with time windows closed there, for good
 * @param windows after so many more, or {@link #UNCOUNTED}
 */
public record Goal(boolean untilEnd, boolean drain, long windows) implements Serializable {
  /** As a number of windows: do not count them. */
  public static final long UNCOUNTED = Long.MAX_VALUE;

  public static final Goal UNTIL_STOPPED = new Goal(false, false, UNCOUNTED);

  public boolean countsWindows() {
    return windows != UNCOUNTED;
  }

  /** Whether it ends where the input does now, and leaves the rest to a later run. */
  public boolean goesOnLater() {
    return untilEnd && !drain;
  }

  public boolean isBounded() {
    return untilEnd || countsWindows();
  }
}
