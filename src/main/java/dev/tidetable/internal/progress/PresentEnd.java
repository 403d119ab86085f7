package dev.tidetable.internal.progress;

import java.time.Duration;

/**
 * How things stand where a run stops that will go on later. It releases only what a live run would
 * have by then, so that a series of such runs gives what one would. All times are nanoseconds.
 *
 * @param askedAt the moment whose end this is
 * @param newest the latest time of any row, or that moment if it is earlier
 * @param settled up to here all rows have come, unless a transaction hides some
 * @param hiddenAfter the time after which an open transaction may hide rows, or an input that is
 *     not quiet may get some; {@link Watermarks#ALL} if there is none
 */
public record PresentEnd(long askedAt, long newest, long settled, long hiddenAfter)
    implements Control {
  /** Whether a run waits for the rows that are within the delay, or leaves that to the next. */
  public static boolean waitsOut(Duration maxDelay) {
    return maxDelay.compareTo(Watermarks.DEFAULT_MAX_DELAY) <= 0;
  }

  /** What two readers say together. */
  public PresentEnd and(PresentEnd other) {
    return new PresentEnd(
        Math.max(askedAt, other.askedAt),
        Math.max(newest, other.newest),
        Math.max(settled, other.settled),
        Math.min(hiddenAfter, other.hiddenAfter));
  }

  /** For how many milliseconds a group is known to have had no row; negative if that is unknown. */
  public long silence(long lastSeen) {
    return hiddenAfter == Watermarks.ALL ? askedAt / Watermarks.NANOS_PER_MILLI - lastSeen : -1;
  }

  /** The time up to which all groups' rows are released. */
  public long released() {
    return Math.min(settled, hiddenAfter);
  }
}
