package dev.tidetable.internal.builtin;

import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TimeColumn;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The least, greatest, first and last of one or more values. Within a column, first and last go by
 * position; between two, by time.
 *
 * @param <T> a value
 */
public record Extremes<T>(T min, T max, T first, T last, long firstTime, long lastTime) {
  /** Of the finite values, or null if there are none. */
  static @Nullable Extremes<Double> ofDoubles(PrimitiveColumn numbers, TimeColumn times) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    int first = -1;
    int last = -1;
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (Double.isFinite(value)) {
        min = value < min ? value : min;
        max = value > max ? value : max;
        first = first < 0 ? row : first;
        last = row;
      }
    }
    return first < 0 ? null : of(min, max, first, last, row -> Numbers.at(numbers, row), times);
  }

  /** Of the values, or null if there are none. */
  static @Nullable Extremes<BigDecimal> ofDecimals(DecimalColumn decimals, TimeColumn times) {
    int first = 0;
    int last = decimals.size() - 1;
    while (first <= last && decimals.isMissing(first)) {
      first++;
    }
    if (first > last) {
      return null;
    }
    while (decimals.isMissing(last)) {
      last--;
    }
    LongColumn unscaled = decimals.unscaled();
    if (unscaled == null) {
      BigDecimal min = decimals.stream().reduce(BigDecimal::min).orElseThrow();
      BigDecimal max = decimals.stream().reduce(BigDecimal::max).orElseThrow();
      return of(min, max, first, last, decimals::getDecimal, times);
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = first; row <= last; row++) {
      if (!unscaled.isMissing(row)) {
        min = Math.min(min, unscaled.bits(row));
        max = Math.max(max, unscaled.bits(row));
      }
    }
    int scale = decimals.scaleOfUnscaled();
    return of(
        BigDecimal.valueOf(min, scale),
        BigDecimal.valueOf(max, scale),
        first,
        last,
        decimals::getDecimal,
        times);
  }

  private static <T> Extremes<T> of(
      T min, T max, int first, int last, IntFunction<T> cells, TimeColumn times) {
    return new Extremes<>(
        min, max, cells.apply(first), cells.apply(last), times.nanos(first), times.nanos(last));
  }

  /** Of both, where null has no values. A tie goes to {@code a}, but for the last. */
  static <T> @Nullable Extremes<T> merge(
      @Nullable Extremes<T> a, @Nullable Extremes<T> b, Comparator<T> order) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    return new Extremes<>(
        order.compare(b.min, a.min) < 0 ? b.min : a.min,
        order.compare(b.max, a.max) > 0 ? b.max : a.max,
        b.firstTime < a.firstTime ? b.first : a.first,
        b.lastTime >= a.lastTime ? b.last : a.last,
        Math.min(a.firstTime, b.firstTime),
        Math.max(a.lastTime, b.lastTime));
  }

  <U> Extremes<U> map(Function<T, U> change) {
    return new Extremes<>(
        change.apply(min),
        change.apply(max),
        change.apply(first),
        change.apply(last),
        firstTime,
        lastTime);
  }
}
