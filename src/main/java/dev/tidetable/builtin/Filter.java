package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.expression.Expression;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.Set;

/** Keeps the rows for which an expression is true. */
@Description(
    value = "Keeps the rows for which an expression is true.",
    result = "The input, without the rows where it is false or missing.",
    example = "'where=temp > 30 && site == \"oslo\"'")
public record Filter(@Parameter("an expression that is true or false") String where)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {
  private static final Memo<String, Expression> CONDITIONS = new Memo<>(Expression::condition);

  /** Checks the expression. */
  public Filter {
    CONDITIONS.get(where);
  }

  @Override
  public Timetable apply(Window window) {
    return window.where((BooleanColumn) CONDITIONS.get(where).evaluate(window));
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    return CONDITIONS.get(where).addColumnsTo(Columns.all(), Set.of());
  }
}
