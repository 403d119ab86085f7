package dev.tidetable.builtin;

import dev.tidetable.function.StepContext;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The checks and the help of parameters that several functions have. */
final class Checks {
  static final String RATE = "samples a second";
  static final String CUTOFF = "the frequency of half power, below half the rate";
  static final String START =
      "rest (the default), or first: as if the first value had always been there";
  static final String ORDER = "the number of poles, from 1 to 32";

  private Checks() {}

  static void columnName(String name) {
    if (name.isEmpty() || name.equals(Timetable.TIMESTAMP)) {
      throw new UsageException("a result column cannot be named \"" + name + "\"");
    }
  }

  /** A copy of a parameter's list of columns, in which none is blank or comes twice. */
  static List<String> columnNames(String parameter, List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (name.isEmpty()) {
        throw new UsageException(parameter + " has an empty name; leave out the extra comma");
      }
      if (!seen.add(name)) {
        throw new UsageException(parameter + " names " + Grid.quoted(name) + " twice");
      }
    }
    return List.copyOf(names);
  }

  /** {@code read} and the named columns. A list may name the rows' times, which are no column. */
  static Columns reading(Columns read, List<String> names) {
    Columns all = read;
    for (String name : names) {
      all = name.equals(Timetable.TIMESTAMP) ? all : all.any(name);
    }
    return all;
  }

  /** For a function that is called as it is, by a unit test, and not as a run has prepared it. */
  static StepContext noRun(Window window) {
    return new StepContext(Map.of(), Optional.empty(), window.groupBy(), window.zone());
  }

  /** Refuses results with two columns of one name. */
  static void distinct(List<String> results, String wayOut) {
    Set<String> seen = new HashSet<>();
    for (String name : results) {
      if (!seen.add(name)) {
        throw new TidetableException(
            "two columns would be named " + Grid.quoted(name) + "; " + wayOut);
      }
    }
  }

  /** A result that took the name of a group's column would leave no sign of whose it is. */
  static void keepsGroup(Window window, List<String> results) {
    for (String name : window.groupBy()) {
      if (results.contains(name)) {
        throw new TidetableException(
            "a result would replace the column \""
                + name
                + "\" that rows are grouped by; copy"
                + " that column to another name in an earlier run of map, and group by the copy");
      }
    }
  }

  /** Refuses a parameter that names one of the columns that rows are grouped by. */
  static void notGrouped(String parameter, List<String> names, StepContext context) {
    for (String name : names) {
      if (context.groupBy().contains(name)) {
        throw new UsageException(
            "%s cannot have %s, since rows are grouped by it; leave it out there or of --group-by"
                .formatted(parameter, Grid.quoted(name)));
      }
    }
  }

  static void positive(String parameter, double value) {
    if (!(value > 0) || Double.isInfinite(value)) {
      throw new UsageException(parameter + " must be a number above 0, not " + value);
    }
  }

  static void within(String parameter, long value, int least, int most) {
    if (value < least || value > most) {
      throw new UsageException(
          parameter + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  static void butterworth(double cutoff, double rate, int order) {
    positive("rate", rate);
    within("order", order, 1, 32);
    // Any lower, and doubles cannot tell the poles from 1 well enough to give the right gain.
    if (!(cutoff >= rate / 1e6 && cutoff < rate / 2)) {
      throw new UsageException(
          "cutoff must be below half the rate ("
              + rate / 2
              + ") and at least a millionth of it, not "
              + cutoff);
    }
  }
}
