package dev.tidetable.internal.table;

import dev.tidetable.table.Column;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TextColumn;

/** Brings decimals and quoted numbers into the form in which an operation takes them. */
public final class Operands {
  /** How an operation takes decimals, and text that spells numbers. */
  public enum Decimals {
    /** As the nearest doubles. */
    ROUNDED,
    /** Exactly, with whole numbers as decimals too; but as doubles beside a double. */
    EXACT,
    /** As they are. */
    COMPARED,
    /** It does not look at values. */
    UNREAD
  }

  private Operands() {}

  /** Whether numbers of this column's type are given by decimal digits. */
  public static boolean hasDigits(Column numbers) {
    return switch (numbers.type().kind()) {
      case DECIMAL, TEXT -> true;
      case LONG, DOUBLE, BOOLEAN, TIME, DOUBLE_ARRAY -> false;
    };
  }

  /** Numbers as a column of longs or doubles. */
  static Column inBits(Column numbers) {
    return hasDigits(numbers) ? numbers.toDoubles() : numbers;
  }

  /** The operands for the kernel. Those from {@code first} on are numbers. */
  public static Column[] prepare(Decimals taken, Column[] operands, int first) {
    boolean anyDouble = false;
    for (int i = first; i < operands.length; i++) {
      anyDouble |= operands[i] instanceof DoubleColumn;
    }
    Column[] ready = operands.clone();
    for (int i = first; i < ready.length; i++) {
      Column numbers = operands[i];
      ready[i] =
          switch (taken) {
            case ROUNDED -> inBits(numbers);
            case EXACT -> anyDouble ? inBits(numbers) : numbers.toDecimals();
            // Two columns of text would be compared as text.
            case COMPARED ->
                i > first && operands[first] instanceof TextColumn && numbers instanceof TextColumn
                    ? numbers.toDecimals()
                    : numbers;
            case UNREAD -> numbers;
          };
    }
    return ready;
  }
}
