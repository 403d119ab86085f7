package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the readings of one counter into its use. Each fall is judged by looking ahead to the next
 * reading that is not 0.
 *
 * <p>All numbers are decimals here, a double being the digits that it is printed with. So the total
 * never drifts, and does not depend on the type that a reading came in.
 */
public final class Meter {
  /** The most rows that a fall waits for its verdict, which bounds what a stuck counter holds. */
  public static final int MOST_ROWS = 10_000;

  /** The state before the first row. */
  public static final State START = new State(null, BigDecimal.ZERO, BigDecimal.ZERO, null, false);

  /**
   * Where a counter stands.
   *
   * @param last the last reading that counted
   * @param total the sum of the deltas that were given
   * @param owed use that was found after its row had gone out, for the next delta
   * @param fall one that could wait no longer, and is still to be judged
   * @param real whether a reading was a double, as the results then are
   */
  public record State(
      @Nullable BigDecimal last,
      BigDecimal total,
      BigDecimal owed,
      @Nullable Fall fall,
      boolean real) {}

  /** A fallen reading, its time in nanoseconds, and whether a 0 has followed it. */
  public record Fall(BigDecimal reading, long time, boolean thenZero) {
    /** Whether a reading tells what the fall was. A 0 does not, nor the fallen one sent again. */
    boolean isJudgedBy(BigDecimal next, long nextTime) {
      return next.signum() != 0 && (thenZero || nextTime != time || next.compareTo(reading) != 0);
    }

    /** The fall after a reading that did not judge it. */
    Fall after(BigDecimal next) {
      return new Fall(reading, time, next.signum() == 0);
    }
  }

  /** The results of the leading rows that need not wait, and the state after them. */
  public record Use(Column delta, Column total, State state) {}

  /**
   * What is fixed for one call.
   *
   * @param modulus the reading that shows as 0, or null if the counter never wraps around
   * @param patience the nanoseconds that a fall waits for its verdict
   * @param complete the time up to which all rows have come
   * @param ended whether no more rows will come
   */
  public record Rules(@Nullable BigDecimal modulus, long patience, long complete, boolean ended) {
    /** The last time of a reading that a fall at {@code time} waits for. */
    public long deadline(long time) {
      return time + patience < time ? Long.MAX_VALUE : time + patience;
    }
  }

  private final Window rows;
  private final String column;
  private final Rules rules;
  private final Readings readings;
  private final ColumnBuilder deltas;
  private final ColumnBuilder totals;
  private final boolean wasReal;
  private @Nullable BigDecimal last;
  private BigDecimal total;
  private BigDecimal owed;
  private @Nullable Fall fall;

  private Meter(Window rows, String column, Rules rules, State state, int limit) {
    this.rows = rows;
    this.column = column;
    this.rules = rules;
    readings = new Readings(Numbers.exact(rows, column), rows.times());
    wasReal = state.real;
    last = state.last;
    total = state.total;
    owed = state.owed;
    fall = state.fall;
    ColumnType type = resultType();
    deltas = new ColumnBuilder(type, limit);
    totals = new ColumnBuilder(type, limit);
  }

  /** Reads up to {@code limit} rows, and stops short at a fall that has to wait. */
  public static Use read(Window rows, String column, Rules rules, State state, int limit) {
    return new Meter(rows, column, rules, state, limit).read(limit);
  }

  private Use read(int limit) {
    boolean real = wasReal;
    for (int row = 0; row < limit; row++) {
      BigDecimal reading = readings.get(row);
      if (reading == null) {
        skip();
      } else if (take(row, reading)) {
        real |= readings.type() == ColumnType.DOUBLE;
      } else {
        break;
      }
    }
    return new Use(deltas.build(), totals.build(), new State(last, total, owed, fall, real));
  }

  /** Gives a row its results, or else returns false. */
  private boolean take(int row, BigDecimal reading) {
    long time = rows.times().nanos(row);
    if (fall != null) {
      if (!fall.isJudgedBy(reading, time)) {
        fall = fall.after(reading);
        skip();
        return true;
      }
      settle(fall, reading);
      fall = null;
    }
    if (last == null || reading.compareTo(last) >= 0) {
      count(reading);
      return true;
    }
    int judge = readings.judgeOf(row, reading);
    int newest = Math.min(judge, rows.rowCount() - 1);
    long deadline = rules.deadline(time);
    boolean overdue = newest - row > MOST_ROWS || rows.times().nanos(newest) > deadline;
    boolean found = judge < rows.rowCount();
    if (overdue || (!found && rules.complete >= deadline)) {
      // To guess a reset would count the whole reading as use if the counter then came back.
      fall = new Fall(reading, time, false);
      skip();
    } else if (found && isGlitch(Objects.requireNonNull(readings.get(judge)))) {
      skip();
    } else if (found || rules.ended) {
      count(reading);
    } else {
      return false;
    }
    return true;
  }

  private boolean isGlitch(BigDecimal next) {
    return next.compareTo(Objects.requireNonNull(last)) >= 0;
  }

  /** Judges a fall whose rows have gone out without results. */
  private void settle(Fall fallen, BigDecimal next) {
    if (!isGlitch(next)) {
      owe(moveTo(fallen.reading));
      if (fallen.thenZero && !isGlitch(next)) {
        owe(moveTo(BigDecimal.ZERO));
      }
    }
  }

  private void owe(@Nullable BigDecimal use) {
    owed = use == null ? owed : owed.add(use);
  }

  /** The use up to a reading that counts, or null if it is not known. */
  private @Nullable BigDecimal moveTo(BigDecimal reading) {
    BigDecimal old = last;
    last = reading;
    if (old == null) {
      return null;
    }
    if (reading.compareTo(old) >= 0) {
      return reading.subtract(old);
    }
    if (reading.signum() < 0 || reading.add(reading).compareTo(old) >= 0) {
      return null;
    }
    if (rules.modulus == null) {
      return reading;
    }
    if (old.compareTo(rules.modulus) > 0) {
      rows.notice(
          "counter: \"%s\" fell from %s, which is above max=%s, so that delta is missing"
              .formatted(column, old.toPlainString(), rules.modulus.toPlainString()));
      return null;
    }
    return rules.modulus.subtract(old).add(reading);
  }

  private void count(BigDecimal reading) {
    BigDecimal delta = moveTo(reading);
    if (delta == null) {
      deltas.addMissing();
    } else {
      if (owed.signum() != 0) {
        delta = delta.add(owed);
        owed = BigDecimal.ZERO;
      }
      total = total.add(delta);
      add(deltas, delta);
    }
    add(totals, total);
  }

  private void skip() {
    deltas.addMissing();
    totals.addMissing();
  }

  private void add(ColumnBuilder results, BigDecimal value) {
    if (results.type() == ColumnType.DOUBLE) {
      results.addDouble(value.doubleValue());
      return;
    }
    try {
      results.addDecimal(DecimalMath.result(results.type(), value));
    } catch (TidetableException tooLarge) {
      // To fail would blame the row that came last, and not one that was held.
      rows.notice(
          "counter: a result for \"%s\" is missing, since %s; to count in doubles, use map first and divide by 1"
              .formatted(column, tooLarge.getMessage()));
      results.addMissing();
    }
  }

  /** The readings' own kind of number, if that holds what earlier ones have left. */
  private ColumnType resultType() {
    if (wasReal || readings.type() == ColumnType.DOUBLE) {
      return ColumnType.DOUBLE;
    }
    ColumnType type = DecimalMath.widened(readings.type(), ColumnType.MAX_DIGITS);
    BigDecimal fallen = fall == null ? null : fall.reading;
    for (BigDecimal known : Arrays.asList(last, total, owed, fallen, rules.modulus)) {
      if (known != null && (type != ColumnType.LONG || known.scale() > 0)) {
        type = DecimalMath.holding(type, known);
      }
    }
    return type;
  }
}
