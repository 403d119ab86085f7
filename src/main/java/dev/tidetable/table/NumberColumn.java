package dev.tidetable.table;

import dev.tidetable.internal.table.Comparisons.Outcomes;

/**
 * A column of whole numbers, doubles or decimals. Each also has {@code sum}, {@code min}, {@code
 * max}, {@code plus}, {@code minus}, {@code times}, {@code abs} and {@code map}, with results of
 * the type that fits.
 *
 * <pre>{@code
 * DoubleColumn temp = window.doubles("temp");
 * window.with("excess", temp.minus(temp.mean())).where(temp.isGreaterThan(30))
 * }</pre>
 *
 * <p>Arithmetic and comparisons go row by row, and give a missing cell where an operand has one.
 * Whole numbers and decimals stay exact, and an overflow is an error. Summaries are of the finite
 * values, as those of {@code stats} are.
 */
public sealed interface NumberColumn permits LongColumn, DoubleColumn, DecimalColumn {
  /** The number of cells. */
  int size();

  /** The number of finite values. */
  int count();

  /** The mean, or NaN if there is no value. */
  double mean();

  /** The standard deviation, which divides by n - 1. It is 0 for one value, and NaN for none. */
  double std();

  /** Each cell divided by the other column's: 7 by 2 is 3.5, and 1 by 0 is infinite. */
  default DoubleColumn dividedBy(NumberColumn other) {
    return NumberColumns.divide(this, other);
  }

  /** Each cell divided by a number. */
  default DoubleColumn dividedBy(Number number) {
    return dividedBy(NumberColumns.repeat(number, size()));
  }

  /** Whether each cell equals the other column's. */
  default BooleanColumn isEqualTo(NumberColumn other) {
    return NumberColumns.compare(this, other, Outcomes.EQUAL);
  }

  /** Whether each cell equals a number. */
  default BooleanColumn isEqualTo(Number number) {
    return isEqualTo(NumberColumns.repeat(number, size()));
  }

  /** Whether each cell differs from the other column's. */
  default BooleanColumn isNotEqualTo(NumberColumn other) {
    return NumberColumns.compare(this, other, Outcomes.UNEQUAL);
  }

  /** Whether each cell differs from a number. */
  default BooleanColumn isNotEqualTo(Number number) {
    return isNotEqualTo(NumberColumns.repeat(number, size()));
  }

  /** Whether each cell is less than the other column's. */
  default BooleanColumn isLessThan(NumberColumn other) {
    return NumberColumns.compare(this, other, Outcomes.LESS);
  }

  /** Whether each cell is less than a number. */
  default BooleanColumn isLessThan(Number number) {
    return isLessThan(NumberColumns.repeat(number, size()));
  }

  /** Whether each cell is at most the other column's. */
  default BooleanColumn isLessThanOrEqualTo(NumberColumn other) {
    return NumberColumns.compare(this, other, Outcomes.AT_MOST);
  }

  /** Whether each cell is at most a number. */
  default BooleanColumn isLessThanOrEqualTo(Number number) {
    return isLessThanOrEqualTo(NumberColumns.repeat(number, size()));
  }

  /** Whether each cell is greater than the other column's. */
  default BooleanColumn isGreaterThan(NumberColumn other) {
    return NumberColumns.compare(this, other, Outcomes.GREATER);
  }

  /** Whether each cell is greater than a number. */
  default BooleanColumn isGreaterThan(Number number) {
    return isGreaterThan(NumberColumns.repeat(number, size()));
  }

  /** Whether each cell is at least the other column's. */
  default BooleanColumn isGreaterThanOrEqualTo(NumberColumn other) {
    return NumberColumns.compare(this, other, Outcomes.AT_LEAST);
  }

  /** Whether each cell is at least a number. */
  default BooleanColumn isGreaterThanOrEqualTo(Number number) {
    return isGreaterThanOrEqualTo(NumberColumns.repeat(number, size()));
  }
}
