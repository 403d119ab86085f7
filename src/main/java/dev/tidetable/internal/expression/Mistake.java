package dev.tidetable.internal.expression;

import dev.tidetable.internal.text.Grid;
import org.jspecify.annotations.Nullable;

/** Something wrong at a place in an expression. */
final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int position;

  /** The first character has position 1. */
  Mistake(int position, String fault) {
    this(position, fault, null);
  }

  Mistake(int position, String fault, @Nullable Throwable cause) {
    super(fault, cause);
    this.position = position;
  }

  /** The fault, then the expression with a mark under the place. */
  String shownIn(String expression) {
    int before = Math.max(0, Math.min(position - 1, expression.length()));
    return "at position "
        + (before + 1)
        + ": "
        + getMessage()
        + "\n  "
        + Grid.printable(expression)
        + "\n  "
        + " ".repeat(Grid.printable(expression.substring(0, before)).length())
        + "^";
  }
}
