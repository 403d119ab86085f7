package dev.tidetable.internal.builtin;

import dev.tidetable.internal.expression.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TidetableException;
import org.jspecify.annotations.Nullable;

/** Running results that need one earlier number. Whole numbers stay whole and exact. */
public final class Scan {
  /** The earlier number, in the form that it came in; neither before the first. */
  public record State(@Nullable Long whole, @Nullable Double real) {}

  /** What is made of the earlier number and the present one. */
  public enum Rule {
    MIN,
    MAX,
    DIFFERENCE
  }

  /** The state before the first row. */
  public static final State START = new State(null, null);

  private final Rule rule;
  private State state;

  /** Goes on from {@code state}. */
  public Scan(Rule rule, State state) {
    this.rule = rule;
    this.state = state;
  }

  /** Where the scan stands. */
  public State state() {
    return state;
  }

  /** The result for each row. */
  public Column over(PrimitiveColumn numbers) {
    return numbers instanceof LongColumn longs && state.real == null
        ? overWhole(longs)
        : overReal(numbers);
  }

  private Column overWhole(LongColumn longs) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.LONG, longs.size());
    boolean seen = state.whole != null;
    long earlier = state.whole == null ? 0 : state.whole;
    for (int row = 0; row < longs.size(); row++) {
      if (longs.isMissing(row)) {
        results.addMissing();
        continue;
      }
      long value = longs.getLong(row);
      if (rule != Rule.DIFFERENCE) {
        if (seen) {
          value = rule == Rule.MIN ? Math.min(earlier, value) : Math.max(earlier, value);
        }
        results.addLong(value);
      } else if (seen) {
        results.addLong(difference(value, earlier));
      } else {
        results.addMissing();
      }
      earlier = value;
      seen = true;
    }
    state = seen ? new State(earlier, null) : state;
    return results.build();
  }

  private Column overReal(PrimitiveColumn numbers) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.DOUBLE, numbers.size());
    Number start = state.real != null ? (Number) state.real : (Number) state.whole;
    double earlier = start == null ? Double.NaN : start.doubleValue();
    double earlierRest = state.whole == null ? 0 : WholeNumbers.rest(state.whole);
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (!Double.isFinite(value)) {
        results.addMissing();
        continue;
      }
      double rest = WholeNumbers.rest(numbers, row);
      double change = (value - earlier) + (rest - earlierRest);
      if (rule == Rule.MIN ? change > 0 : rule == Rule.MAX && change < 0) {
        value = earlier;
        rest = earlierRest;
      }
      Numbers.addOrMissing(results, rule == Rule.DIFFERENCE ? change : value);
      earlier = value;
      earlierRest = rest;
    }
    if (earlierRest != 0) {
      state = new State(WholeNumbers.toLong(earlier, earlierRest), null);
    } else if (!Double.isNaN(earlier)) {
      state = new State(null, earlier);
    }
    return results.build();
  }

  private static long difference(long value, long earlier) {
    try {
      return Math.subtractExact(value, earlier);
    } catch (ArithmeticException e) {
      throw new TidetableException(
          "the difference " + value + " - " + earlier + " does not fit in 64 bits", e);
    }
  }
}
