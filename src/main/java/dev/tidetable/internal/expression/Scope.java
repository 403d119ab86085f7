package dev.tidetable.internal.expression;

import dev.tidetable.table.Timetable;
import java.time.ZoneId;
import java.util.Set;

/**
 * What a part of an expression is computed from.
 *
 * @param numbers the columns that the expression uses as numbers, which may be quoted ones
 * @param zone whose clock and calendar a time is read on
 * @param exact whether a literal such as 0.1 is a decimal, and not a double
 */
record Scope(Timetable table, Set<String> numbers, ZoneId zone, boolean exact) {
  Scope withExact(boolean wanted) {
    return wanted == exact ? this : new Scope(table, numbers, zone, wanted);
  }

  /** For finding a type without computing a value. */
  Scope withNoRows() {
    return new Scope(table.first(0), numbers, zone, false);
  }
}
