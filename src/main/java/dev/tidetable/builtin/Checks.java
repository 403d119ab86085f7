package dev.tidetable.builtin;

import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;

/** Checks of parameters that several functions have. */
final class Checks {
  private Checks() {}

  static void columnName(String name) {
    if (name.isEmpty() || name.equals(Timetable.TIMESTAMP)) {
      throw new UsageException("a result column cannot be named \"" + name + "\"");
    }
  }

  static void positive(String parameter, double value) {
    if (!(value > 0) || Double.isInfinite(value)) {
      throw new UsageException(parameter + " must be a number above 0, not " + value);
    }
  }
}
