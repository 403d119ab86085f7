package dev.tidetable.internal.engine;

import dev.tidetable.function.Windows;
import dev.tidetable.table.Span;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.TimeGrid;
import java.time.ZoneId;
import java.util.Objects;

/**
 * Where time windows lie: one starts at each point of a {@link TimeGrid}. A window is known by its
 * start, and all times are nanoseconds.
 */
final class TimeWindows {
  private final TimeGrid starts;
  private final Span length;
  private final long step;
  private final boolean overlap;

  /** A window that is closed right has the rows of one that is a nanosecond later. */
  private final long shift;

  // Most rows ask for what the one before did.
  private long point = 1;
  private long nextPoint;

  TimeWindows(Windows windows, ZoneId zone) {
    this.length = Objects.requireNonNull(windows.duration());
    Windows.Step given = windows.step();
    Span every = given == null ? length : Objects.requireNonNull(given.time());
    this.starts = TimeGrid.of(every, Objects.requireNonNullElse(windows.offset(), Span.ZERO), zone);
    this.step = every.shortest().toNanos();
    this.overlap = !every.equals(length);
    this.shift = windows.closed() == Windows.Closed.RIGHT ? 1 : 0;
  }

  boolean overlap() {
    return overlap;
  }

  /** The start of the first window that has this time. */
  long firstWith(long time) {
    long start = floor(Math.max(TimeColumn.MIN_NANOS, time - shift));
    if (!overlap) {
      return start;
    }
    long reach = length.shortest().toNanos();
    start =
        starts.floor(start < TimeColumn.MIN_NANOS + reach ? TimeColumn.MIN_NANOS : start - reach);
    while (start > TimeColumn.MIN_NANOS && last(start) >= time) {
      start = starts.floor(start - 1);
    }
    while (last(start) < time) {
      start = starts.next(start);
    }
    return start;
  }

  /** The start of the last window that starts no later than this. */
  long floor(long time) {
    if (time < point || time >= nextPoint) {
      point = starts.floor(time);
      nextPoint = starts.next(time);
    }
    return point;
  }

  /** The start of the window after this one. */
  long next(long start) {
    floor(start);
    return nextPoint;
  }

  long end(long start) {
    return overlap ? Math.max(next(start), starts.plus(start, length)) : next(start);
  }

  /** The first time that belongs to a window. */
  long first(long start) {
    return start + shift;
  }

  /** The last time that belongs to a window. */
  long last(long start) {
    return end(start) - 1 + shift;
  }

  /** The first time after this one at which a row is in other windows. */
  long paneEnd(long time) {
    long nextStart = first(next(Math.max(TimeColumn.MIN_NANOS, time - shift)));
    return overlap ? Math.min(nextStart, last(firstWith(time)) + 1) : nextStart;
  }

  /** About how many windows start from one time to another. */
  long countBetween(long from, long to) {
    return to <= from ? 0 : Long.divideUnsigned(to - from, step) & Long.MAX_VALUE;
  }
}
