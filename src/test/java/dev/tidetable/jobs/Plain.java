package dev.tidetable.jobs;

import java.time.Instant;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Textbook arithmetic for the expected values. Times are milliseconds. */
final class Plain {
  static final long SECOND = 1000;
  static final long MINUTE = 60 * SECOND;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  private Plain() {}

  static long millis(String time) {
    return Instant.parse(time).toEpochMilli();
  }

  /** On the straight line between the values around a time; null if they are too far apart. */
  static @Nullable Double interpolate(NavigableMap<Long, Double> values, long time, long maxGap) {
    Long before = values.floorKey(time);
    Long after = values.ceilingKey(time);
    if (before == null || after == null || after - before > maxGap) {
      return null;
    }
    double share = before.equals(after) ? 0 : (time - before) / (double) (after - before);
    return values.get(before) + share * (values.get(after) - values.get(before));
  }

  /** The multiples of a step from one time to another, both included. */
  static long[] multiples(long step, long from, long to) {
    return LongStream.rangeClosed(Math.ceilDiv(from, step), Math.floorDiv(to, step))
        .map(i -> i * step)
        .toArray();
  }

  static @Nullable Double sum(Collection<Double> values) {
    return values.isEmpty() ? null : values.stream().mapToDouble(x -> x).sum();
  }

  /** Gives the start and the end of each silence in these times, up to the stream's last time. */
  static void silences(
      NavigableSet<Long> times, long after, long end, BiConsumer<Long, Boolean> change) {
    for (long time : times) {
      Long next = times.higher(time);
      if ((next == null ? end : next) > time + after) {
        change.accept(time + after, true);
        if (next != null) {
          change.accept(next, false);
        }
      }
    }
  }
}
