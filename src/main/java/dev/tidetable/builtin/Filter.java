package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;

/** Keeps the rows for which an expression is true. */
@Description(
    value = "Keeps the rows for which an expression is true.",
    result = "The input, without the rows where it is false or missing.",
    example = "'where=temp > 30 && site == \"oslo\"'")
public record Filter(@Parameter("an expression that is true or false") String where)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {

  /** Checks the expression. */
  public Filter {
    Conditions.check(where);
  }

  @Override
  public Timetable apply(Window window) {
    return window.where(Conditions.test(where, window, window.zone()));
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    return Conditions.addColumns(where, Columns.all());
  }
}
