package dev.tidetable.internal.expression;

import dev.tidetable.table.Column;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An operator or function: the kinds that it takes and gives, and its work on whole columns. */
record Operation(String name, List<Kind> takes, Kind gives, Function<Column[], Column> kernel) {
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
