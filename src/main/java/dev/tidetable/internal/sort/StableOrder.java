package dev.tidetable.internal.sort;

import java.util.Arrays;

/** Sorts row numbers by two keys. The JDK sorts indexes only when they are boxed. */
public final class StableOrder {
  private StableOrder() {}

  /**
   * The rows by time, then tie-break, then position. Runs that are in order already cost little.
   */
  public static int[] of(long[] times, long[] ties) {
    int size = times.length;
    int[] order = new int[size];
    Arrays.setAll(order, row -> row);
    int[] runEnds = new int[size + 1];
    int runs = 0;
    for (int row = 1; row <= size; row++) {
      if (row == size || before(times, ties, row, row - 1)) {
        runEnds[runs++] = row;
      }
    }
    int[] spare = runs > 1 ? new int[size] : order;
    while (runs > 1) {
      int merged = 0;
      int start = 0;
      for (int run = 0; run < runs; run += 2) {
        int middle = runEnds[run];
        int end = runEnds[Math.min(run + 1, runs - 1)];
        int left = start;
        int right = middle;
        for (int out = start; out < end; out++) {
          boolean fromRight =
              left == middle || (right < end && before(times, ties, order[right], order[left]));
          spare[out] = order[fromRight ? right++ : left++];
        }
        runEnds[merged++] = end;
        start = end;
      }
      runs = merged;
      int[] swap = order;
      order = spare;
      spare = swap;
    }
    return order;
  }

  private static boolean before(long[] times, long[] ties, int a, int b) {
    return times[a] != times[b] ? times[a] < times[b] : ties[a] < ties[b];
  }
}
