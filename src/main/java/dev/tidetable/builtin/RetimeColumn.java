package dev.tidetable.builtin;

import static dev.tidetable.builtin.RetimeRule.elapsed;

import dev.tidetable.builtin.Retime.Method;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TimeColumn;
import java.util.BitSet;

/**
 * One column's values, and what they give at the points of a grid. That follows from the rows'
 * times alone, so it is the same whether a wait was ended by a wake-up or by a later row.
 */
final class RetimeColumn {
  private final RetimeRule rule;
  private final Column cells;
  private final TimeColumn rowTimes;

  /** The rows that have a value; of those with one time, the last. */
  private final int[] rows;

  private final long[] times;
  private int size;

  RetimeColumn(RetimeRule rule, TimeColumn rowTimes, Column cells) {
    this.rule = rule;
    this.cells = cells;
    this.rowTimes = rowTimes;
    rows = new int[cells.size()];
    times = new long[cells.size()];
    for (int row = 0; row < rows.length; row++) {
      if (!cells.isMissing(row)) {
        long time = rowTimes.bits(row);
        size += size > 0 && times[size - 1] == time ? 0 : 1;
        rows[size - 1] = row;
        times[size - 1] = time;
      }
    }
  }

  /** The time after which points have to wait, if all rows up to {@code now} have come. */
  long decidedUntil(long now) {
    int last = size > 0 && times[size - 1] > now ? size - 2 : size - 1;
    return rule.method() == Method.PREVIOUS || last < 0 || now >= rule.deadline(times[last])
        ? Long.MAX_VALUE
        : times[last];
  }

  /**
   * When a point stops waiting for this column's next value; the least long if it does not wait.
   */
  long waitsUntil(long point) {
    return rule.method() == Method.PREVIOUS || size == 0 || times[size - 1] >= point
        ? Long.MIN_VALUE
        : rule.deadline(times[size - 1]);
  }

  /** The cells at the first {@code count} points, which are decided by {@code now}. */
  Column at(long[] points, int count, long now) {
    boolean linear = rule.method() == Method.LINEAR;
    ColumnBuilder line = new ColumnBuilder(ColumnType.DOUBLE, linear ? count : 0);
    int[] sources = new int[linear ? 0 : count];
    int next = 0;
    long abandoned = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      long point = points[i];
      if (next < size && times[next] <= point) {
        do {
          next++;
        } while (next < size && times[next] <= point);
        abandoned = abandonedUntil(next, now);
      }
      if (linear) {
        Numbers.addOrMissing(line, onLine(point, next, point <= abandoned));
      } else {
        sources[i] = source(point, next, point <= abandoned);
      }
    }
    return linear ? line.build() : Cells.take(cells, sources, count);
  }

  /** Marks the rows on either side of each of these points, and the last for the points to come. */
  void markNeeded(long[] points, int from, int to, BitSet needed) {
    int next = 0;
    for (int i = from; i < to; i++) {
      while (next < size && times[next] <= points[i]) {
        next++;
      }
      if (next > 0) {
        needed.set(rows[next - 1]);
      }
      if (next < size) {
        needed.set(rows[next]);
      }
    }
    if (size > 0) {
      needed.set(rows[size - 1]);
    }
  }

  /**
   * The time up to which points have stopped waiting for the value {@code next}. Those that come
   * with its own row have not waited at all.
   */
  private long abandonedUntil(int next, long now) {
    long deadline = rule.deadline(times[next - 1]);
    if (next == size) {
      return now >= deadline ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    if (times[next] <= deadline) {
      return Long.MIN_VALUE;
    }
    int row = rows[next];
    while (rowTimes.bits(row) == times[next]) {
      row--;
    }
    return rowTimes.bits(row);
  }

  private int source(long point, int next, boolean abandoned) {
    if (next == 0) {
      return Cells.NONE;
    }
    long age = elapsed(times[next - 1], point);
    int carried = age <= rule.maxgap() ? rows[next - 1] : Cells.NONE;
    if (age == 0 || rule.method() == Method.PREVIOUS) {
      return carried;
    }
    if (abandoned) {
      // A wait that lasted all of maxgap has shown the gap to be longer.
      return rule.patience() < rule.maxgap() ? carried : Cells.NONE;
    }
    if (next == size) {
      return carried;
    }
    if (elapsed(times[next - 1], times[next]) > rule.maxgap()) {
      return Cells.NONE;
    }
    return age < elapsed(point, times[next]) ? rows[next - 1] : rows[next];
  }

  /** NaN where the point is missing. */
  private double onLine(long point, int next, boolean abandoned) {
    if (next == 0) {
      return Double.NaN;
    }
    long start = times[next - 1];
    double from = ((DoubleColumn) cells).getDouble(rows[next - 1]);
    if (point == start) {
      return from;
    }
    if (abandoned || next == size || elapsed(start, times[next]) > rule.maxgap()) {
      return Double.NaN;
    }
    double to = ((DoubleColumn) cells).getDouble(rows[next]);
    double part = unsigned(point - start);
    double whole = unsigned(times[next] - start);
    // Dividing last keeps round numbers round, but can overflow.
    double value = from + (to - from) * part / whole;
    return Double.isFinite(value) ? value : from * (1 - part / whole) + to * (part / whole);
  }

  private static double unsigned(long difference) {
    return difference < 0 ? (double) difference + 0x1p64 : (double) difference;
  }
}
