package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TidetableException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Sums of decimals, which have their scale. Past 38 digits, see {@link DecimalMath#result}. */
final class DecimalSums {
  private DecimalSums() {}

  /** The sum after each cell. A missing cell stays missing. */
  static DecimalColumn running(BigDecimal start, DecimalColumn decimals) {
    ColumnType type = DecimalMath.holding(typeFor(decimals.type()), start);
    LongColumn unscaled = decimals.unscaled();
    if (unscaled != null) {
      int scale = decimals.scaleOfUnscaled();
      try {
        return DecimalColumn.ofUnscaled(
            type, unscaled.cumsum(DecimalMath.unscaled(start, scale)), scale);
      } catch (ArithmeticException | TidetableException pastLongs) {
        // The loop below has room for more digits.
      }
    }
    ColumnBuilder sums = new ColumnBuilder(type, decimals.size());
    BigDecimal sum = start;
    for (int row = 0; row < decimals.size(); row++) {
      BigDecimal value = decimals.get(row);
      if (value == null) {
        sums.addMissing();
      } else {
        // It goes on from the sum as it was given, as the next window will.
        sum = add(sum.add(value), decimals.type(), sums);
      }
    }
    return (DecimalColumn) sums.build();
  }

  /** A sum of {@code terms} as a column of one cell. */
  static Column cell(BigDecimal sum, ColumnType terms) {
    ColumnBuilder cell = new ColumnBuilder(typeFor(terms), 1);
    add(sum, terms, cell);
    return cell.build();
  }

  /** The last cell that has a value. */
  static @Nullable BigDecimal last(DecimalColumn decimals) {
    for (int row = decimals.size() - 1; row >= 0; row--) {
      if (!decimals.isMissing(row)) {
        return decimals.get(row);
      }
    }
    return null;
  }

  /** The type of a sum of {@code terms}. */
  static ColumnType typeFor(ColumnType terms) {
    return DecimalMath.widened(terms, ColumnType.MAX_DIGITS);
  }

  private static BigDecimal add(BigDecimal exact, ColumnType terms, ColumnBuilder column) {
    try {
      BigDecimal sum = DecimalMath.result(terms, exact);
      column.addDecimal(sum);
      return sum;
    } catch (TidetableException e) {
      throw new TidetableException(
          "the sum " + e.getMessage() + "; to add doubles, use map first and divide by 1", e);
    }
  }
}
