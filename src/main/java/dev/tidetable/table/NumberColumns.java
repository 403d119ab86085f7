package dev.tidetable.table;

import dev.tidetable.internal.table.Arithmetic;
import dev.tidetable.internal.table.Comparisons;
import dev.tidetable.internal.table.Comparisons.Outcomes;
import dev.tidetable.internal.table.Kernels;
import dev.tidetable.internal.table.Operands;
import java.util.function.BinaryOperator;

/** Brings the operands of a {@link NumberColumn} to the loops that expressions use too. */
final class NumberColumns {
  private NumberColumns() {}

  static Column plus(NumberColumn a, NumberColumn b) {
    return exact(a, b, Arithmetic::add);
  }

  static Column minus(NumberColumn a, NumberColumn b) {
    return exact(a, b, Arithmetic::subtract);
  }

  static Column times(NumberColumn a, NumberColumn b) {
    return exact(a, b, Arithmetic::multiply);
  }

  static Column abs(NumberColumn a) {
    return exact(a, a, (cells, same) -> Arithmetic.abs(cells));
  }

  static DoubleColumn divide(NumberColumn a, NumberColumn b) {
    return (DoubleColumn) apply(a, b, Operands.Decimals.ROUNDED, Kernels::divide);
  }

  static BooleanColumn compare(NumberColumn a, NumberColumn b, Outcomes outcomes) {
    return (BooleanColumn)
        apply(a, b, Operands.Decimals.COMPARED, (x, y) -> Comparisons.compare(x, y, outcomes));
  }

  static NumberColumn repeat(Number number, int size) {
    return (NumberColumn) Column.repeat(ColumnType.of(number), number, size);
  }

  static TidetableException pastLongs(ArithmeticException overflow) {
    return new TidetableException(
        "the result does not fit in 64 bits; use toDecimals() first, which has room for 38 digits",
        overflow);
  }

  static TidetableException noValue() {
    return new TidetableException("this column has no value; ask count() first");
  }

  private static Column exact(NumberColumn a, NumberColumn b, BinaryOperator<Column> operation) {
    try {
      return apply(a, b, Operands.Decimals.EXACT, operation);
    } catch (ArithmeticException e) {
      throw pastLongs(e);
    }
  }

  private static Column apply(
      NumberColumn a, NumberColumn b, Operands.Decimals taken, BinaryOperator<Column> operation) {
    Column[] operands = {(Column) a, ((Column) a).sameSize((Column) b)};
    if (a instanceof DecimalColumn || b instanceof DecimalColumn) {
      operands = Operands.prepare(taken, operands, 0);
    }
    return operation.apply(operands[0], operands[1]);
  }
}
