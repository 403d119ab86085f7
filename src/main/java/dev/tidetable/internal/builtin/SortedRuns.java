package dev.tidetable.internal.builtin;

import dev.tidetable.table.PrimitiveColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Finite values, held for their percentiles in sorted arrays that never change. Overlapping windows
 * share the arrays, and a percentile is found among them without a copy.
 */
public record SortedRuns(List<double[]> runs) {
  static final SortedRuns NONE = new SortedRuns(List.of());

  /** With a column's finite values. Each run is kept over twice as long as the next, so few. */
  SortedRuns plus(PrimitiveColumn numbers) {
    double[] run = new double[numbers.size()];
    int size = 0;
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (Double.isFinite(value)) {
        // Adding 0 turns -0.0 into 0.0, so that equal values are alike.
        run[size++] = value + 0.0;
      }
    }
    if (size == 0) {
      return this;
    }
    run = size == run.length ? run : Arrays.copyOf(run, size);
    Arrays.sort(run);
    List<double[]> all = new ArrayList<>(runs);
    while (!all.isEmpty() && all.getLast().length / 2 <= run.length) {
      run = interleave(all.removeLast(), run);
    }
    all.add(run);
    return new SortedRuns(all);
  }

  SortedRuns merge(SortedRuns other) {
    List<double[]> all = new ArrayList<>(runs.size() + other.runs.size());
    all.addAll(runs);
    all.addAll(other.runs);
    return new SortedRuns(all);
  }

  /** Interpolated linearly between the two nearest values, as NumPy does; NaN if there are none. */
  double percentile(double percent) {
    long count = 0;
    for (double[] run : runs) {
      count += run.length;
    }
    if (count == 0) {
      return Double.NaN;
    }
    double position = (double) (count - 1) * (percent / 100);
    long rank = (long) position;
    double fraction = position - (double) rank;
    double below = select(rank, count);
    if (fraction == 0) {
      return below;
    }
    double above = successor(below, rank);
    double gap = above - below;
    if (Double.isInfinite(gap)) {
      return below * (1 - fraction) + above * fraction;
    }
    return fraction < 0.5 ? below + gap * fraction : above - gap * (1 - fraction);
  }

  /** The value that {@code rank} others come before: a quickselect that narrows every run. */
  private double select(long rank, long count) {
    if (runs.size() == 1) {
      return runs.getFirst()[(int) rank];
    }
    int[] from = new int[runs.size()];
    int[] to = new int[runs.size()];
    int[] less = new int[runs.size()];
    int[] notGreater = new int[runs.size()];
    Arrays.setAll(to, i -> runs.get(i).length);
    long start = 0;
    long end = count;
    while (true) {
      double pivot = guess(rank - start, end - start, from, to);
      long firstRank = 0;
      long nextRank = 0;
      for (int i = 0; i < from.length; i++) {
        double[] run = runs.get(i);
        notGreater[i] = firstAbove(pivot, run, from[i], to[i]);
        boolean hasPivot = notGreater[i] > from[i] && run[notGreater[i] - 1] == pivot;
        less[i] =
            hasPivot
                ? firstAbove(Math.nextDown(pivot), run, from[i], notGreater[i])
                : notGreater[i];
        firstRank += less[i];
        nextRank += notGreater[i];
      }
      if (rank < firstRank) {
        System.arraycopy(less, 0, to, 0, to.length);
        end = firstRank;
      } else if (rank >= nextRank) {
        System.arraycopy(notGreater, 0, from, 0, from.length);
        start = nextRank;
      } else {
        return pivot;
      }
    }
  }

  /**
   * A value near this rank among the {@code count} that are left: the one as far along in a run
   * that is picked by lot. Chance decides only how long the search takes.
   */
  private double guess(long rank, long count, int[] from, int[] to) {
    long lot = ThreadLocalRandom.current().nextLong(count);
    int i = 0;
    while (lot >= to[i] - from[i]) {
      lot -= to[i] - from[i];
      i++;
    }
    return runs.get(i)[from[i] + (int) (rank * (to[i] - from[i]) / count)];
  }

  /** The value after the one that has this rank. */
  private double successor(double value, long rank) {
    long notGreater = 0;
    double next = Double.POSITIVE_INFINITY;
    for (double[] run : runs) {
      int above = firstAbove(value, run, 0, run.length);
      notGreater += above;
      next = above < run.length ? Math.min(next, run[above]) : next;
    }
    return notGreater > rank + 1 ? value : next;
  }

  private static int firstAbove(double value, double[] run, int from, int to) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (run[middle] <= value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static double[] interleave(double[] a, double[] b) {
    double[] both = new double[Math.addExact(a.length, b.length)];
    int inA = 0;
    int inB = 0;
    for (int i = 0; i < both.length; i++) {
      both[i] = inB == b.length || (inA < a.length && a[inA] <= b[inB]) ? a[inA++] : b[inB++];
    }
    return both;
  }
}
