package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TidetableException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Running results that need one earlier number. Whole numbers and decimals stay exact. */
public final class Scan {
  /** The earlier number, in the form that it came in; none before the first. */
  public record State(@Nullable Long whole, @Nullable Double real, @Nullable BigDecimal decimal) {}

  /** What is made of the earlier number and the present one. */
  public enum Rule {
    MIN,
    MAX,
    DIFFERENCE
  }

  /** The state before the first row. */
  public static final State START = new State(null, null, null);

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

  /** The result for each row of {@link Numbers#exact}. */
  public Column over(Column numbers) {
    if (state.real != null || numbers.type() == ColumnType.DOUBLE) {
      return overReal(Numbers.rounded(numbers));
    }
    return numbers instanceof LongColumn longs && state.decimal == null
        ? overWhole(longs)
        : overDecimals(numbers.toDecimals());
  }

  private @Nullable BigDecimal exactEarlier() {
    return state.whole == null ? state.decimal : BigDecimal.valueOf(state.whole);
  }

  private Column overDecimals(DecimalColumn decimals) {
    BigDecimal earlier = exactEarlier();
    ColumnType held = DecimalMath.holding(decimals.type(), earlier);
    ColumnType type = DecimalMath.widened(held, rule == Rule.DIFFERENCE ? 1 : 0);
    DecimalColumn results = overUnscaled(decimals, earlier, type);
    if (results == null) {
      results = overEach(decimals, earlier, type);
    }
    BigDecimal last = DecimalSums.last(rule == Rule.DIFFERENCE ? decimals : results);
    state = last == null ? state : new State(null, null, last);
    return results;
  }

  /** The scan in longs, or null if they cannot hold it. */
  private @Nullable DecimalColumn overUnscaled(
      DecimalColumn decimals, @Nullable BigDecimal earlier, ColumnType type) {
    LongColumn unscaled = decimals.unscaled();
    int scale = decimals.scaleOfUnscaled();
    if (unscaled == null || (earlier != null && earlier.scale() != scale)) {
      return null;
    }
    try {
      State start =
          earlier == null ? START : new State(DecimalMath.unscaled(earlier, scale), null, null);
      return DecimalColumn.ofUnscaled(
          type, (LongColumn) new Scan(rule, start).overWhole(unscaled), scale);
    } catch (ArithmeticException | TidetableException pastLongs) {
      return null;
    }
  }

  private DecimalColumn overEach(
      DecimalColumn decimals, @Nullable BigDecimal start, ColumnType type) {
    ColumnBuilder results = new ColumnBuilder(type, decimals.size());
    BigDecimal earlier = start;
    for (int row = 0; row < decimals.size(); row++) {
      BigDecimal value = decimals.get(row);
      if (value == null) {
        results.addMissing();
      } else if (rule == Rule.DIFFERENCE) {
        results.add(
            earlier == null ? null : DecimalMath.result(decimals.type(), value.subtract(earlier)));
        earlier = value;
      } else {
        earlier =
            earlier == null ? value : rule == Rule.MIN ? earlier.min(value) : earlier.max(value);
        results.addDecimal(earlier);
      }
    }
    return (DecimalColumn) results.build();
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
    state = seen ? new State(earlier, null, null) : state;
    return results.build();
  }

  private Column overReal(PrimitiveColumn numbers) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.DOUBLE, numbers.size());
    Number start = state.real != null ? (Number) state.real : (Number) exactEarlier();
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
      state = new State(WholeNumbers.toLong(earlier, earlierRest), null, null);
    } else if (!Double.isNaN(earlier) && (state.decimal == null || !numbers.isAllMissing())) {
      state = new State(null, earlier, null);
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
