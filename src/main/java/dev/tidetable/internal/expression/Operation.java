package dev.tidetable.internal.expression;

import dev.tidetable.internal.table.Operands;
import dev.tidetable.table.Column;
import java.time.ZoneId;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** An operator or function: the kinds that it takes and gives, and its work on whole columns. */
record Operation(
    String name,
    List<Kind> takes,
    Kind gives,
    Operands.Decimals decimals,
    BiFunction<Column[], ZoneId, Column> kernel) {
  /** Whether a literal such as 0.1 is exact here if it stands beside a decimal. */
  boolean isExact() {
    return decimals == Operands.Decimals.EXACT || decimals == Operands.Decimals.COMPARED;
  }

  /** The first operand that is not a condition. It and those after it are of one kind. */
  int firstValue() {
    return name.equals("if") ? 1 : 0;
  }

  /** Whether a later operand counts in a row where the first one is {@code first}. */
  boolean uses(int operand, @Nullable Object first) {
    return switch (name) {
      case "&&" -> !Boolean.FALSE.equals(first);
      case "||" -> !Boolean.TRUE.equals(first);
      case "if" -> Boolean.valueOf(operand == 1).equals(first);
      case "coalesce" -> first == null;
      default -> true;
    };
  }
}
