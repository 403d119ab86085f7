package dev.tidetable.internal.expression;

import dev.tidetable.table.Timetable;
import java.util.Set;

/**
 * What a part of an expression is computed from.
 *
 * @param numbers the columns that the expression uses as numbers, which may be quoted ones
 * @param exact whether a literal such as 0.1 is a decimal, and not a double
 */
record Scope(Timetable table, Set<String> numbers, boolean exact) {
  Scope withExact(boolean wanted) {
    return wanted == exact ? this : new Scope(table, numbers, wanted);
  }

  /** For finding a type without computing a value. */
  Scope withNoRows() {
    return new Scope(table.first(0), numbers, false);
  }
}
