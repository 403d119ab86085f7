package dev.tidetable.internal.builtin;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The moving mean, minimum or maximum. */
public final class MovingFold extends SplitTrail {
  /** The values, and the summaries of the older and the newer ones. */
  public record State(Ring ring, long split, double[] older, double newer) {}

  /** Which statistic. */
  public enum Kind {
    MEAN,
    MIN,
    MAX
  }

  /** The state before the first row. */
  public static final State START = new State(EMPTY, 0, NONE, 0);

  private final Kind kind;
  private double[] older;
  private double newer;

  /** Goes on from {@code state}, which it changes. */
  public MovingFold(Kind kind, State state, int rows, @Nullable Duration duration) {
    super(state.ring, state.split, rows, duration);
    this.kind = kind;
    older = state.older;
    newer = state.newer;
  }

  /** Where the calculation stands. */
  public State state() {
    return new State(ring(), split, older, newer);
  }

  /** As {@link #over}, for a minimum or maximum: that of whole numbers is whole. */
  public Column extremesOver(Timetable table, String column) {
    DoubleColumn extremes = (DoubleColumn) over(table, column);
    boolean whole = table.column(column).type() != ColumnType.DOUBLE;
    for (int row = 0; whole && row < extremes.size(); row++) {
      double value = extremes.getDouble(row);
      whole = extremes.isMissing(row) || (value == Math.rint(value) && Math.abs(value) < 0x1p63);
    }
    return whole ? extremes.as(ColumnType.LONG) : extremes;
  }

  @Override
  double statistic() {
    double all = split == next ? older[slot(first)] : combine(older[slot(first)], newer);
    return kind == Kind.MEAN ? all / size() : all;
  }

  @Override
  void summarizeOlder() {
    older = sizedLikeRing(older);
    double summary = 0;
    for (long number = next - 1; number >= first; number--) {
      int slot = slot(number);
      summary = number == next - 1 ? values[slot] : combine(summary, values[slot]);
      older[slot] = summary;
    }
    newer = 0;
  }

  @Override
  void addToNewer(double value) {
    newer = next - split == 1 ? value : combine(newer, value);
  }

  private double combine(double a, double b) {
    if (kind == Kind.MEAN) {
      return a + b;
    }
    return kind == Kind.MIN ? Math.min(a, b) : Math.max(a, b);
  }
}
