package dev.tidetable.builtin;

import dev.tidetable.builtin.Retime.Method;
import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How a {@link Retime} fills its points in one run. Lengths are in nanoseconds.
 *
 * @param maxgap the largest long if there is no limit
 * @param patience how long after a column's last value it stops waiting for the next
 * @param longest the length of {@link #MOST_POINTS} steps of the grid
 */
record RetimeRule(Method method, long maxgap, long patience, long longest) implements Serializable {
  /** The most that a gap between two rows is filled with, and that wait for one column. */
  static final int MOST_POINTS = 1_000_000;

  static RetimeRule of(Retime retime, Duration closeAfter) {
    long maxgap = retime.maxgap() == null ? Long.MAX_VALUE : nanos(retime.maxgap());
    long longest = nanos(retime.every().shortest().multipliedBy(MOST_POINTS));
    return new RetimeRule(
        retime.method(), maxgap, Math.min(Math.min(maxgap, longest), nanos(closeAfter)), longest);
  }

  /** When a column whose last value has this time is given up on. */
  long deadline(long time) {
    return time > Long.MAX_VALUE - patience ? Long.MAX_VALUE : time + patience;
  }

  /** From a time to one that is no earlier. Two can be further apart than a long counts. */
  static long elapsed(long from, long to) {
    return to - from < 0 ? Long.MAX_VALUE : to - from;
  }

  private static long nanos(Duration length) {
    return TimeUnit.NANOSECONDS.convert(length);
  }
}
