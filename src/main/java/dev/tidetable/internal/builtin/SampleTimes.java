package dev.tidetable.internal.builtin;

import dev.tidetable.table.TimeColumn;
import java.util.OptionalInt;

/**
 * Finds where the times of a signal show that samples were lost. Times are rounded, they jitter and
 * drift, and those of arrival stall and catch up, so a long step alone shows nothing. Lengths here
 * are in sample periods.
 */
public final class SampleTimes {
  /** Most of the period that a lost sample adds. */
  private static final double LOST = 0.75;

  private final TimeColumn times;
  private final double periodsPerNano;

  private SampleTimes(TimeColumn times, double rate) {
    this.times = times;
    this.periodsPerNano = rate / 1e9;
  }

  /** The first row that samples were lost before, if the times leave no doubt of that. */
  public static OptionalInt firstAfterGap(TimeColumn times, double rate) {
    return new SampleTimes(times, rate).firstAfterGap();
  }

  private OptionalInt firstAfterGap() {
    int last = times.size() - 1;
    if (last < 1) {
      return OptionalInt.empty();
    }
    double tick = tick();
    double unexplained = LOST + tick;
    // A delay that is made up for later leaves the whole no longer.
    if (excess(0, last) <= unexplained) {
      return OptionalInt.empty();
    }
    unexplained += 2 * Math.max(0, greatestShortfall() - tick);
    // So many rows have to keep to the rate on each side, for that to show through the rounding.
    int side = (int) Math.ceil(4 * Math.max(1, tick));
    double slack = tick + side / 2.0;
    for (int before = side; before < last - side; before++) {
      int after = before + 1;
      if (excess(before, after) > unexplained
          && Math.abs(excess(before - side, before)) <= slack
          && Math.abs(excess(after, after + side)) <= slack) {
        return OptionalInt.of(after);
      }
    }
    return OptionalInt.empty();
  }

  /** What the times are rounded to: a second, or a thousandth, millionth or billionth of one. */
  private double tick() {
    long nanos = 1_000_000_000;
    for (int row = 1; row < times.size() && nanos > 1; row++) {
      while ((times.nanos(row) - times.nanos(row - 1)) % nanos != 0) {
        nanos /= 1000;
      }
    }
    return (double) nanos * periodsPerNano;
  }

  /** The most by which any stretch is too short. No loss does that, so it measures the jitter. */
  private double greatestShortfall() {
    double greatest = 0;
    double shortfall = 0;
    for (int row = 1; row < times.size(); row++) {
      shortfall = Math.max(0, shortfall - excess(row - 1, row));
      greatest = Math.max(greatest, shortfall);
    }
    return greatest;
  }

  /** By how much the time between two rows is longer than the rate makes it. */
  private double excess(int from, int to) {
    return (double) (times.nanos(to) - times.nanos(from)) * periodsPerNano - (to - from);
  }
}
