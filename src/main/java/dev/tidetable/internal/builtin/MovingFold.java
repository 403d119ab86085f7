package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The moving mean, minimum or maximum. */
public final class MovingFold extends SplitTrail {
  /** The values, and the summaries of the older and the newer ones, with their rests. */
  public record State(
      Ring ring, long split, double[] older, double newer, double[] olderRests, double newerRest) {}

  /** Which statistic. */
  public enum Kind {
    MEAN,
    MIN,
    MAX
  }

  /** The state before the first row. */
  public static final State START = new State(EMPTY, 0, NONE, 0, NONE, 0);

  /** Below this, the sum of a whole trail of whole numbers is exact in one double. */
  private static final double SUMS_EXACTLY = 0x1p53 / MOST_ROWS;

  private final Kind kind;
  private double[] older;
  private double[] olderRests;
  private final Fold newer = new Fold();
  private final Fold all = new Fold();

  /** Goes on from {@code state}, which it changes. */
  public MovingFold(Kind kind, State state, int rows, @Nullable Duration duration) {
    super(state.ring, state.split, rows, duration);
    this.kind = kind;
    older = state.older;
    olderRests = state.olderRests;
    newer.set(state.newer, state.newerRest);
  }

  /** Where the calculation stands. */
  public State state() {
    return new State(ring(), split, older, newer.value, olderRests, newer.rest);
  }

  /** As {@link #over}, for a minimum or maximum: that of whole numbers is whole. */
  public Column extremesOver(Timetable table, String column) {
    if (table.column(column).type() != ColumnType.LONG) {
      return over(table, column);
    }
    double[] rests = new double[table.rowCount()];
    DoubleColumn extremes =
        (DoubleColumn)
            Numbers.eachFinite(
                table,
                column,
                (row, value, rest) -> {
                  add(table.times().nanos(row), value, rest);
                  double extreme = statistic();
                  rests[row] = all.rest;
                  return extreme;
                });
    ColumnBuilder whole = new ColumnBuilder(ColumnType.LONG, rests.length);
    for (int row = 0; row < rests.length; row++) {
      if (extremes.isMissing(row)) {
        whole.addMissing();
      } else if (WholeNumbers.isLong(extremes.getDouble(row), rests[row])) {
        whole.addLong(WholeNumbers.toLong(extremes.getDouble(row), rests[row]));
      } else {
        return extremes;
      }
    }
    return whole.build();
  }

  @Override
  boolean needsRests(double value, double rest) {
    return kind == Kind.MEAN ? Math.abs(value) >= SUMS_EXACTLY : rest != 0;
  }

  @Override
  double statistic() {
    int oldest = slot(first);
    all.set(older[oldest], hasRests() ? olderRests[oldest] : 0);
    if (split != next) {
      all.add(newer.value, newer.rest);
    }
    return kind == Kind.MEAN ? all.dividedBy(size()) : all.value;
  }

  @Override
  void summarizeOlder() {
    older = sizedLikeRing(older);
    olderRests = hasRests() ? sizedLikeRing(olderRests) : NONE;
    for (long number = next - 1; number >= first; number--) {
      int slot = slot(number);
      all.take(slot, number == next - 1);
      older[slot] = all.value;
      if (hasRests()) {
        olderRests[slot] = all.rest;
      }
    }
    newer.set(0, 0);
  }

  @Override
  void addToNewer(int slot) {
    newer.take(slot, next - split == 1);
  }

  /** A sum or an extreme, as a double and what that lacks. */
  private final class Fold {
    double value;
    double rest;

    void set(double newValue, double newRest) {
      value = newValue;
      rest = newRest;
    }

    void take(int slot, boolean isFirst) {
      if (isFirst) {
        set(values[slot], rest(slot));
      } else {
        add(values[slot], rest(slot));
      }
    }

    void add(double other, double otherRest) {
      if (kind == Kind.MEAN) {
        double sum = value + other;
        boolean compensated = hasRests() && Double.isFinite(sum);
        set(sum, compensated ? rest + otherRest + Sum.roundingError(value, other, sum) : 0);
        return;
      }
      double extreme = kind == Kind.MIN ? Math.min(value, other) : Math.max(value, other);
      if (!hasRests()) {
        value = extreme;
      } else if (value == other) {
        set(extreme, kind == Kind.MIN ? Math.min(rest, otherRest) : Math.max(rest, otherRest));
      } else if (extreme == other) {
        set(other, otherRest);
      }
    }

    double dividedBy(int count) {
      double quotient = value / count;
      return rest == 0 ? quotient : quotient + (Math.fma(-quotient, count, value) + rest) / count;
    }
  }
}
