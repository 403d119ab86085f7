package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The trailing values of a moving function, in a ring that grows as needed. A subclass keeps a
 * statistic of them. The arrays belong to the state, so that a call copies nothing.
 */
public abstract class Trail {
  /** The most values that a trail holds. */
  public static final int MOST_ROWS = 10_000_000;

  /**
   * The values numbered from {@code first} up to {@code next}, each at its number modulo the ring's
   * size, which is a power of two. Only a trail that is cut by time has times. The {@link
   * WholeNumbers#rest}s are there once a value has needed them.
   */
  public record Ring(double[] values, long[] times, long first, long next, double[] rests) {}

  static final double[] NONE = {};
  private static final long[] NO_TIMES = {};
  static final Ring EMPTY = new Ring(NONE, NO_TIMES, 0, 0, NONE);

  double[] values;
  private double[] rests;
  long first;
  long next;
  private long[] times;
  private final int rows;
  private final long span;

  /** A trail of {@code duration}, or of {@code rows} values if that is null. */
  Trail(Ring ring, int rows, @Nullable Duration duration) {
    this.rows = rows;
    span = duration == null ? 0 : duration.toNanos();
    values = ring.values;
    rests = ring.rests;
    first = ring.first;
    next = ring.next;
    times = span == 0 ? NO_TIMES : ring.times;
    if (span > 0 && times.length != values.length) {
      // Restored from a run that counted rows. Their times are not known, so they count as old.
      times = new long[values.length];
      Arrays.fill(times, TimeColumn.MIN_NANOS);
    }
  }

  /** Adds each finite value of a column, and gives the statistic after each. */
  public final Column over(Timetable table, String column) {
    TimeColumn rowTimes = table.times();
    return Numbers.eachFinite(
        table,
        column,
        (row, value, rest) -> {
          add(rowTimes.nanos(row), value, rest);
          return statistic();
        });
  }

  /** Drops the values that this one puts out of reach, and adds it. */
  public final void add(long time, double value, double rest) {
    // A late row counts as being as new as the newest, so that values leave in the order they came.
    long now = span > 0 && size() > 0 ? Math.max(time, times[slot(next - 1)]) : time;
    while (size() > 0 && isOldestOut(now)) {
      left(slot(first++));
    }
    if (size() == MOST_ROWS) {
      throw new TidetableException(
          "the length takes in more than the limit of 10,000,000 rows; give a shorter one");
    }
    if (size() == values.length) {
      grow();
    }
    if (!hasRests() && needsRests(value, rest)) {
      rests = new double[values.length];
      grown();
    }
    int slot = slot(next++);
    values[slot] = value;
    if (hasRests()) {
      rests[slot] = rest;
    }
    if (span > 0) {
      times[slot] = now;
    }
    entered(slot);
  }

  /** The number of values. */
  public final int size() {
    return (int) (next - first);
  }

  /** The statistic of the values, of which there is at least one. */
  abstract double statistic();

  abstract void entered(int slot);

  abstract void left(int slot);

  /** The values are in new slots of a larger ring, or have rests from now on. */
  abstract void grown();

  boolean needsRests(double value, double rest) {
    return rest != 0;
  }

  final boolean hasRests() {
    return rests.length > 0;
  }

  final double rest(int slot) {
    return hasRests() ? rests[slot] : 0;
  }

  /** By how much a value is above the one in a slot. */
  final double above(double value, double rest, int slot) {
    return hasRests() || rest != 0
        ? (value - values[slot]) + (rest - rest(slot))
        : value - values[slot];
  }

  final Ring ring() {
    return new Ring(values, times, first, next, rests);
  }

  final int slot(long number) {
    return (int) number & (values.length - 1);
  }

  private boolean isOldestOut(long now) {
    return span == 0 ? size() >= rows : Long.compareUnsigned(now - times[slot(first)], span) >= 0;
  }

  private void grow() {
    int capacity = Math.max(1, 2 * values.length);
    double[] moreValues = new double[capacity];
    double[] moreRests = hasRests() ? new double[capacity] : NONE;
    long[] moreTimes = span == 0 ? NO_TIMES : new long[capacity];
    for (long number = first; number < next; number++) {
      int slot = (int) number & (capacity - 1);
      moreValues[slot] = values[slot(number)];
      if (hasRests()) {
        moreRests[slot] = rests[slot(number)];
      }
      if (span > 0) {
        moreTimes[slot] = times[slot(number)];
      }
    }
    values = moreValues;
    rests = moreRests;
    times = moreTimes;
    grown();
  }
}
