package dev.tidetable.builtin;

import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.TimeGrid;
import dev.tidetable.table.Window;
import java.util.Arrays;
import java.util.BitSet;

/** The points of a grid that some rows bring, from a given one up to the last row. */
final class RetimePoints {
  private long[] points = new long[16];

  /** For each point, the first row at or after it. */
  private int[] bringers = new int[points.length];

  private final TimeColumn rows;
  private final long following;
  private int size;

  /** {@code window} is told of a gap that is skipped for being longer than {@code longest}. */
  RetimePoints(TimeGrid grid, long first, TimeColumn rows, long longest, Window window) {
    this.rows = rows;
    long point = first;
    for (int row = 0; row < rows.size(); row++) {
      long time = rows.bits(row);
      if (point < time && RetimeRule.elapsed(point, time) > longest) {
        window.notice(
            "the gap from %s to %s has over a million points, and is skipped"
                .formatted(rows.instant(row - 1), rows.instant(row)));
        point = grid.next(time - 1);
      }
      for (; point <= time; point = grid.next(point)) {
        add(point, row);
      }
    }
    following = point;
  }

  /** The points, with room to spare after them. */
  long[] array() {
    return points;
  }

  int size() {
    return size;
  }

  /** A point; at {@link #size}, the first after the last row. */
  long get(int index) {
    return index < size ? points[index] : following;
  }

  /** How many are at or before a time. */
  int countUntil(long time) {
    int found = Arrays.binarySearch(points, 0, size, time);
    return found < 0 ? -found - 1 : found + 1;
  }

  /** For each of the first points, the last row at or before it. */
  int[] latestRows(int count) {
    int[] latest = new int[count];
    Arrays.setAll(latest, this::latestRow);
    return latest;
  }

  /** Marks the rows on either side of each point from this one on, and the last row. */
  void markNeeded(int from, BitSet needed) {
    for (int i = from; i < size; i++) {
      needed.set(bringers[i]);
      needed.set(latestRow(i));
    }
    needed.set(rows.size() - 1);
  }

  private int latestRow(int index) {
    int row = bringers[index];
    while (row < rows.size() && rows.bits(row) == points[index]) {
      row++;
    }
    return row - 1;
  }

  private void add(long point, int row) {
    if (size == points.length) {
      points = Arrays.copyOf(points, 2 * size);
      bringers = Arrays.copyOf(bringers, 2 * size);
    }
    points[size] = point;
    bringers[size++] = row;
  }
}
