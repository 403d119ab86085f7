package dev.tidetable.internal.progress;

import java.io.Serializable;

/**
 * What a reader tells the engine besides rows and watermarks. Each takes effect after the rows that
 * it comes with, and before their watermark.
 */
public sealed interface Control extends Serializable
    permits Control.Held,
        Control.Passed,
        Control.ReadBefore,
        Control.ReadUpTo,
        Control.CaughtUp,
        Control.Outage,
        Control.Notice,
        PresentEnd {
  /** A group has rows ahead that the watermark would not wait for. */
  record Held(String groupId, Hold hold) implements Control {}

  /** All rows whose places are from {@code from} and before {@code to} have been given. */
  record Passed(long from, long to) implements Control {}

  /** The latest time of the rows that earlier starts have read. */
  record ReadBefore(long newest) implements Control {}

  /**
   * The latest time of the rows of a reader that has finished. Stream time ends at the latest of
   * these.
   */
  record ReadUpTo(long newest) implements Control {}

  /**
   * One of the run's readers has given all that its partitions had at a moment.
   *
   * @param millis by the clock; {@link #NEVER} if there is no such moment yet
   */
  record CaughtUp(int reader, int readers, long millis) implements Control {
    public static final long NEVER = 0;
  }

  /** Between two moments of the clock the broker did not answer, so no row could come. */
  record Outage(long fromMillis, long toMillis) implements Control {}

  /** Something that a person should hear of, from a reader that has no way to tell them. */
  record Notice(String message) implements Control {}
}
