package dev.tidetable.internal.window;

import java.io.Serializable;

/**
 * When a run ends by itself.
 *
 * @param untilEnd at the input's end as of the start
 * @param drain with time windows closed there, for good
 * @param windows after so many more, or {@link WindowEngine#UNCOUNTED}
 * @param askedAt by the clock, in milliseconds
 */
public record Goal(boolean untilEnd, boolean drain, long windows, long askedAt)
    implements Serializable {
  public static final Goal UNTIL_STOPPED = new Goal(false, false, WindowEngine.UNCOUNTED);

  public Goal(boolean untilEnd, boolean drain, long windows) {
    this(untilEnd, drain, windows, System.currentTimeMillis());
  }

  public boolean countsWindows() {
    return windows != WindowEngine.UNCOUNTED;
  }

  public boolean isBounded() {
    return untilEnd || countsWindows();
  }
}
