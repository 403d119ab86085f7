package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A sum that is exact while every value is whole or a decimal, and compensated from then on.
 *
 * <p>The values decide when it changes over, not their column's type. The same 3 comes as a long in
 * a short window and as a double in one that also holds a later 3.5.
 */
public final class Sum {
  /**
   * While it is exact, the sum is {@code decimal} if there is one, else {@code whole}. Afterwards
   * it is {@code rounded + error}.
   */
  public record State(
      boolean exact, long whole, double rounded, double error, @Nullable BigDecimal decimal) {}

  /** The sum of nothing. */
  public static final State ZERO = new State(true, 0, 0, 0, null);

  private boolean exact;
  private long whole;
  private double rounded;
  private double error;
  private @Nullable BigDecimal decimal;

  /** Goes on from {@code state}. */
  public Sum(State state) {
    exact = state.exact;
    whole = state.whole;
    rounded = state.rounded;
    error = state.error;
    decimal = state.decimal;
  }

  /** Where the sum stands. */
  public State state() {
    return new State(exact, whole, rounded, error, decimal);
  }

  /** Adds each finite cell of {@link Numbers#exact}, and gives the sum after each. */
  public Column addAll(Column numbers) {
    if (exact && decimal == null && numbers instanceof LongColumn longs) {
      LongColumn sums = longs.cumsum(whole);
      whole = sums.lastOr(whole);
      return sums;
    }
    return exact && numbers.type() != ColumnType.DOUBLE
        ? addDecimals(numbers.toDecimals())
        : addDoubles(Numbers.rounded(numbers));
  }

  private Column addDecimals(DecimalColumn decimals) {
    DecimalColumn sums =
        DecimalSums.running(decimal == null ? BigDecimal.valueOf(whole) : decimal, decimals);
    BigDecimal last = DecimalSums.last(sums);
    if (last != null) {
      decimal = last;
      whole = 0;
    }
    return sums;
  }

  private Column addDoubles(PrimitiveColumn numbers) {
    if (decimal != null && !numbers.isAllMissing()) {
      exact = false;
      rounded = decimal.doubleValue();
      error = decimal.subtract(new BigDecimal(rounded)).doubleValue();
      decimal = null;
    }
    ColumnBuilder sums = new ColumnBuilder(ColumnType.DOUBLE, numbers.size());
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (Double.isFinite(value)) {
        add(value, WholeNumbers.rest(numbers, row));
        sums.addDouble(value());
      } else {
        sums.addMissing();
      }
    }
    return sums.build();
  }

  /** What was lost when {@code a + b} was rounded to {@code sum}. */
  static double roundingError(double a, double b, double sum) {
    return Math.abs(a) >= Math.abs(b) ? (a - sum) + b : (b - sum) + a;
  }

  /** Adds a finite value and a small correction to it. */
  void add(double value, double rest) {
    add(value);
    if (rest != 0) {
      add(rest);
    }
  }

  /** Adds a finite value. */
  void add(double value) {
    if (exact) {
      long asWhole = (long) value;
      // Well short of where a long overflows, the test in doubles cannot be wrong.
      if ((double) asWhole == value && Math.abs(value) + Math.abs((double) whole) < 0x1.ffffp62) {
        whole += asWhole;
        return;
      }
      exact = false;
      rounded = (double) whole;
      error = WholeNumbers.rest(whole);
      whole = 0;
    }
    double next = rounded + value;
    error += roundingError(rounded, value, next);
    rounded = next;
  }

  double value() {
    if (exact) {
      return (double) whole;
    }
    return Double.isFinite(rounded) ? rounded + error : rounded;
  }
}
