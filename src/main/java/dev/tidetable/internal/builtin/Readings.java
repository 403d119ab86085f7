package dev.tidetable.internal.builtin;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TimeColumn;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The readings of a counter as decimals, whatever their column's type. */
final class Readings {
  /** Two decimals with no more digits than this never share a double. */
  private static final double FIFTEEN_DIGITS = 1e15;

  private static final int MOST_QUICK_SCALE = 6;

  private final Column numbers;
  private final TimeColumn times;

  /** The row that judges the last 0 that was asked about. */
  private int afterZeros;

  /** {@code numbers} is a column that {@link Numbers#exact} gave. */
  Readings(Column numbers, TimeColumn times) {
    this.numbers = numbers;
    this.times = times;
  }

  ColumnType type() {
    return numbers.type();
  }

  /** The reading in a row, or null if it is missing or not finite. */
  @Nullable BigDecimal get(int row) {
    if (numbers instanceof DecimalColumn decimals) {
      return decimals.get(row);
    }
    if (numbers instanceof LongColumn longs) {
      return longs.isMissing(row) ? null : BigDecimal.valueOf(longs.getLong(row));
    }
    double value = ((DoubleColumn) numbers).getDouble(row);
    return Double.isFinite(value) ? digits(value) : null;
  }

  /** The row that judges a fall, or the number of rows if none does. Ask in the rows' order. */
  int judgeOf(int row, BigDecimal fallen) {
    if (fallen.signum() != 0) {
      return search(row, fallen);
    }
    // A run of zeros is searched once.
    afterZeros = afterZeros > row ? afterZeros : search(row, fallen);
    return afterZeros;
  }

  private int search(int row, BigDecimal fallen) {
    Meter.Fall fall = new Meter.Fall(fallen, times.nanos(row), false);
    for (int next = row + 1; next < numbers.size(); next++) {
      BigDecimal reading = get(next);
      if (reading != null) {
        if (fall.isJudgedBy(reading, times.nanos(next))) {
          return next;
        }
        fall = fall.after(reading);
      }
    }
    return numbers.size();
  }

  /** As {@link Digits#of}, which prints the double and so takes longer than all the rest. */
  private static BigDecimal digits(double value) {
    double power = 1;
    for (int scale = 0; scale <= MOST_QUICK_SCALE; scale++, power *= 10) {
      double unscaled = Math.rint(value * power);
      if (Math.abs(unscaled) < FIFTEEN_DIGITS && unscaled / power == value) {
        return BigDecimal.valueOf((long) unscaled, scale);
      }
    }
    return Digits.of(value);
  }
}
