package dev.tidetable.internal.plot;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One series, thinned as it comes. Time is cut into buckets narrower than a pixel, and each keeps
 * its first, last, least and greatest point, so the line covers the pixels that all rows would.
 */
final class Line {
  static final int MOST_BUCKETS = 4096;

  /** A value of NaN is a gap. */
  record Point(long time, double value) {}

  private TreeMap<Long, Bucket> buckets = new TreeMap<>();
  private int widthBits;
  private @Nullable Bucket current;
  private long currentKey;

  /** Adds a row. A value that is not finite is a gap. */
  void add(long time, double value) {
    if (current == null || time >> widthBits != currentKey) {
      while (buckets.size() >= MOST_BUCKETS) {
        widen();
      }
      currentKey = time >> widthBits;
      current = buckets.computeIfAbsent(currentKey, unused -> new Bucket());
    }
    current.add(time, value);
  }

  /** The points to join, in time order. */
  List<Point> points() {
    List<Point> points = new ArrayList<>();
    buckets.values().forEach(bucket -> points.addAll(bucket.points()));
    return points;
  }

  private void widen() {
    TreeMap<Long, Bucket> wider = new TreeMap<>();
    buckets.forEach((key, bucket) -> {
      Bucket into = wider.computeIfAbsent(key >> 1, unused -> new Bucket());
      bucket.points().forEach(point -> into.add(point.time, point.value));
    });
    buckets = wider;
    widthBits++;
  }

  private static final class Bucket {
    private static final int FIRST = 0;
    private static final int LEAST = 1;
    private static final int GREATEST = 2;
    private static final int LAST = 3;

    private final long[] times = new long[4];
    private final double[] values = new double[4];
    private boolean hasValue;
    private long firstGap = Long.MAX_VALUE;
    private long lastGap = Long.MIN_VALUE;

    void add(long time, double value) {
      if (!Double.isFinite(value)) {
        firstGap = Math.min(firstGap, time);
        lastGap = Math.max(lastGap, time);
        return;
      }
      keepIf(time < times[FIRST], FIRST, time, value);
      keepIf(value < values[LEAST], LEAST, time, value);
      keepIf(value > values[GREATEST], GREATEST, time, value);
      keepIf(time >= times[LAST], LAST, time, value);
      hasValue = true;
    }

    /** A gap between two of the bucket's values is too narrow to see, and is left out. */
    List<Point> points() {
      List<Point> points = new ArrayList<>();
      if (!hasValue || firstGap < times[FIRST]) {
        points.add(new Point(firstGap, Double.NaN));
      }
      for (int role = FIRST; hasValue && role <= LAST; role++) {
        Point point = new Point(times[role], values[role]);
        if (!points.contains(point)) {
          points.add(point);
        }
      }
      if (hasValue ? lastGap > times[LAST] : lastGap > firstGap) {
        points.add(new Point(lastGap, Double.NaN));
      }
      points.sort(Comparator.comparingLong(Point::time));
      return points;
    }

    private void keepIf(boolean better, int role, long time, double value) {
      if (better || !hasValue) {
        times[role] = time;
        values[role] = value;
      }
    }
  }
}
