package dev.tidetable.internal.expression;

import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The loops over rows. Their operands are already of the right kinds. */
final class Kernels {
  /** What a comparison gives for each way that two values can stand. NaN is unordered. */
  record Outcomes(boolean less, boolean equal, boolean greater, boolean unordered) {
    boolean of(int order) {
      if (order == 0) {
        return equal;
      }
      return order < 0 ? less : greater;
    }
  }

  private Kernels() {}

  /** In whole numbers if both columns are and there is a way to; otherwise in doubles. */
  static Column arithmetic(
      Column a, Column b, @Nullable LongBinaryOperator whole, DoubleBinaryOperator real) {
    LongBinaryOperator exact = a instanceof LongColumn && b instanceof LongColumn ? whole : null;
    var results = new ColumnBuilder(exact == null ? ColumnType.DOUBLE : ColumnType.LONG, a.size());
    for (int row = 0; row < a.size(); row++) {
      if (a.isMissing(row) || b.isMissing(row)) {
        results.addMissing();
      } else if (exact == null) {
        results.addDouble(real.applyAsDouble(real(a, row), real(b, row)));
      } else {
        results.addBits(exact.applyAsLong(bits(a, row), bits(b, row)));
      }
    }
    return results.build();
  }

  /** Has the divisor's sign. It is missing for a divisor of 0, since whole numbers have no NaN. */
  static Column modulo(Column a, Column b) {
    Column divisor =
        choose(test(b, b, row -> real(b, row) != 0), b, Column.repeat(b.type(), null, b.size()));
    return arithmetic(
        a,
        divisor,
        Math::floorMod,
        (x, y) -> {
          double remainder = x % y;
          return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
        });
  }

  static Column compare(Column a, Column b, Outcomes outcomes) {
    if (a.type() == ColumnType.TEXT) {
      return test(a, b, row -> outcomes.of(text(a, row).compareTo(text(b, row))));
    }
    if (a.type() != ColumnType.DOUBLE && b.type() != ColumnType.DOUBLE) {
      return test(a, b, row -> outcomes.of(Long.compare(bits(a, row), bits(b, row))));
    }
    return test(
        a,
        b,
        row -> {
          double x = real(a, row);
          double y = real(b, row);
          if (x == y) {
            // A large whole number may only have been rounded to the double.
            return outcomes.of(Long.compare(whole(a, row), whole(b, row)));
          }
          return (Double.isNaN(x) || Double.isNaN(y))
              ? outcomes.unordered
              : outcomes.of(x < y ? -1 : 1);
        });
  }

  /** Asks {@code test} about each row in which neither cell is missing. */
  static Column test(Column a, Column b, IntPredicate test) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.BOOLEAN, a.size());
    for (int row = 0; row < a.size(); row++) {
      if (a.isMissing(row) || b.isMissing(row)) {
        results.addMissing();
      } else {
        results.addBoolean(test.test(row));
      }
    }
    return results.build();
  }

  static Column isMissing(Column column) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.BOOLEAN, column.size());
    for (int row = 0; row < column.size(); row++) {
      results.addBoolean(column.isMissing(row));
    }
    return results.build();
  }

  static Column choose(Column condition, Column ifTrue, Column ifFalse) {
    ColumnType type = ifTrue.type() == ifFalse.type() ? ifTrue.type() : ColumnType.DOUBLE;
    ColumnBuilder results = new ColumnBuilder(type, condition.size());
    for (int row = 0; row < condition.size(); row++) {
      Column chosen = ((BooleanColumn) condition).isTrue(row) ? ifTrue : ifFalse;
      if (condition.isMissing(row) || chosen.isMissing(row)) {
        results.addMissing();
      } else if (type == ColumnType.TEXT) {
        results.addText(text(chosen, row));
      } else if (type == chosen.type()) {
        results.addBits(bits(chosen, row));
      } else {
        results.addLong(bits(chosen, row));
      }
    }
    return results.build();
  }

  static double real(Column numbers, int row) {
    long bits = bits(numbers, row);
    return numbers instanceof DoubleColumn ? Double.longBitsToDouble(bits) : (double) bits;
  }

  static String text(Column column, int row) {
    return (String) Objects.requireNonNull(column.get(row));
  }

  private static long whole(Column numbers, int row) {
    return numbers instanceof DoubleColumn ? (long) real(numbers, row) : bits(numbers, row);
  }

  private static long bits(Column column, int row) {
    return ((PrimitiveColumn) column).bits(row);
  }
}
