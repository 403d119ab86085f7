package dev.tidetable.internal.table;

import static dev.tidetable.internal.table.WholeNumbers.rest;

import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The loops over rows. Their operands are already of the right kinds. */
public final class Kernels {

  private Kernels() {}

  /** In whole numbers if both columns are and there is a way to; otherwise in doubles. */
  public static Column arithmetic(
      Column a, Column b, @Nullable LongBinaryOperator whole, DoubleBinaryOperator real) {
    if (whole != null && a instanceof LongColumn x && b instanceof LongColumn y) {
      return longs(x, y, whole);
    }
    PrimitiveColumn x = (PrimitiveColumn) a;
    PrimitiveColumn y = (PrimitiveColumn) b;
    ColumnBuilder results = new ColumnBuilder(ColumnType.DOUBLE, a.size());
    for (int row = 0; row < a.size(); row++) {
      if (x.isMissing(row) || y.isMissing(row)) {
        results.addMissing();
      } else {
        results.addDouble(real.applyAsDouble(real(a, row), real(b, row)));
      }
    }
    return results.build();
  }

  /** Applies {@code whole} in each row in which neither cell is missing. */
  public static LongColumn longs(LongColumn a, LongColumn b, LongBinaryOperator whole) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.LONG, a.size());
    for (int row = 0; row < a.size(); row++) {
      if (a.isMissing(row) || b.isMissing(row)) {
        results.addMissing();
      } else {
        results.addBits(whole.applyAsLong(a.bits(row), b.bits(row)));
      }
    }
    return (LongColumn) results.build();
  }

  /**
   * As {@link #arithmetic}, for an operation in which digits can cancel. A whole number that no
   * double holds meets a double as it is, and only the result is rounded.
   */
  static Column exactly(
      Column a,
      Column b,
      LongBinaryOperator whole,
      DoubleBinaryOperator real,
      BinaryOperator<BigDecimal> exact) {
    if (a.type() == b.type()) {
      return arithmetic(a, b, whole, real);
    }
    return reals(
        a,
        b,
        row -> {
          double x = real(a, row);
          double y = real(b, row);
          return (rest(a, row) == 0 && rest(b, row) == 0) || !Double.isFinite(x + y)
              ? real.applyAsDouble(x, y)
              : exact.apply(decimal(a, row), decimal(b, row)).doubleValue();
        });
  }

  public static Column divide(Column a, Column b) {
    boolean whole = a instanceof LongColumn && b instanceof LongColumn;
    return reals(
        a,
        b,
        row ->
            whole
                ? WholeNumbers.quotient(bits(a, row), bits(b, row))
                : real(a, row) / real(b, row));
  }

  /** Has the divisor's sign. It is missing for a divisor of 0, since whole numbers have no NaN. */
  static Column modulo(Column a, Column b) {
    return exactly(
        a,
        onlyWhere(b, row -> real(b, row) != 0),
        Math::floorMod,
        (x, y) -> {
          double remainder = x % y;
          return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
        },
        Kernels::floorMod);
  }

  static BigDecimal floorMod(BigDecimal x, BigDecimal y) {
    return x.subtract(x.divide(y, 0, RoundingMode.FLOOR).multiply(y));
  }

  /** "Or" if {@code decisive} is true, else "and". That value settles it, even beside a gap. */
  public static Column logic(Column a, Column b, boolean decisive) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.BOOLEAN, a.size());
    for (int row = 0; row < a.size(); row++) {
      if (is(a, row, decisive) || is(b, row, decisive)) {
        results.addBoolean(decisive);
      } else if (a.isMissing(row) || b.isMissing(row)) {
        results.addMissing();
      } else {
        results.addBoolean(!decisive);
      }
    }
    return results.build();
  }

  public static Column not(Column booleans) {
    return test(booleans, booleans, row -> is(booleans, row, false));
  }

  /** The column, with the other rows missing. */
  public static Column onlyWhere(Column column, IntPredicate kept) {
    return choose(
        test(column, column, kept), column, Column.repeat(column.type(), null, column.size()));
  }

  /** Asks {@code test} about each row in which neither cell is missing. */
  public static Column test(Column a, Column b, IntPredicate test) {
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

  public static Column isMissing(Column column) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.BOOLEAN, column.size());
    for (int row = 0; row < column.size(); row++) {
      results.addBoolean(column.isMissing(row));
    }
    return results.build();
  }

  public static Column choose(Column condition, Column ifTrue, Column ifFalse) {
    ColumnType type = ifTrue.type().common(ifFalse.type()).orElseThrow();
    ColumnBuilder results = new ColumnBuilder(type, condition.size());
    for (int row = 0; row < condition.size(); row++) {
      Column chosen = ((BooleanColumn) condition).isTrue(row) ? ifTrue : ifFalse;
      if (condition.isMissing(row)) {
        results.addMissing();
      } else {
        results.add(chosen, row);
      }
    }
    return results.build();
  }

  public static double real(Column numbers, int row) {
    long bits = bits(numbers, row);
    return numbers instanceof DoubleColumn ? Double.longBitsToDouble(bits) : (double) bits;
  }

  public static String text(Column column, int row) {
    return (String) Objects.requireNonNull(column.get(row));
  }

  /** Asks for the value of each row in which neither cell is missing. */
  public static Column reals(Column a, Column b, IntToDoubleFunction value) {
    ColumnBuilder results = new ColumnBuilder(ColumnType.DOUBLE, a.size());
    for (int row = 0; row < a.size(); row++) {
      if (a.isMissing(row) || b.isMissing(row)) {
        results.addMissing();
      } else {
        results.addDouble(value.applyAsDouble(row));
      }
    }
    return results.build();
  }

  private static boolean is(Column booleans, int row, boolean value) {
    return !booleans.isMissing(row) && (bits(booleans, row) != 0) == value;
  }

  private static BigDecimal decimal(Column numbers, int row) {
    return numbers instanceof DoubleColumn
        ? new BigDecimal(real(numbers, row))
        : BigDecimal.valueOf(bits(numbers, row));
  }

  static long bits(Column column, int row) {
    return ((PrimitiveColumn) column).bits(row);
  }
}
