package dev.tidetable.internal.window;

import java.io.Serializable;

/**
 * When a run ends by itself.
 *
 * @param untilEnd at the input's end as of the start
 * @param drain with time windows closed there, for good
 * @param windows after so many more, or {@link WindowEngine#UNCOUNTED}
 */
public record Goal(boolean untilEnd, boolean drain, long windows) implements Serializable {
  public static final Goal UNTIL_STOPPED = new Goal(false, false, WindowEngine.UNCOUNTED);

  public boolean countsWindows() {
    return windows != WindowEngine.UNCOUNTED;
  }

  /** Whether it ends where the input does now, and leaves the rest to a later run. */
  public boolean goesOnLater() {
    return untilEnd && !drain;
  }

  public boolean isBounded() {
    return untilEnd || countsWindows();
  }
}
