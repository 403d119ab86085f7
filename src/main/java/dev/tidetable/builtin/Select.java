package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.util.ArrayList;
import java.util.List;

/** Keeps only the named columns. */
@Description(
    value = "Keeps only the named columns.",
    result =
        "Those columns, in that order. The time and the group's columns stay, and so does `key`,"
            + " which decides a result's partition in a topic.",
    example = "columns=site,temp")
public record Select(@Parameter(name = "columns", value = "the columns to keep") List<String> names)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {
  /** Checks the names. */
  public Select {
    names = Checks.columnNames("columns", names);
    if (names.isEmpty()) {
      throw new UsageException("columns needs the names of the columns to keep");
    }
  }

  /** Keeps these columns. */
  public Select(String... names) {
    this(List.of(names));
  }

  @Override
  public Timetable apply(Window window) {
    List<String> kept = new ArrayList<>(names);
    kept.remove(Timetable.TIMESTAMP);
    if (window.schema().has(Timetable.KEY) && !kept.contains(Timetable.KEY)) {
      kept.add(Timetable.KEY);
    }
    return window.select(kept);
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    return Checks.reading(Columns.only(), names);
  }
}
