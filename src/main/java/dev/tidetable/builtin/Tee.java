package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies rows to a named output, and passes all of them on. */
@Description(
    value = "Copies rows to a named output, and passes all of them on.",
    result = "The input, unchanged. The copies go to `--out NAME=STREAM`.",
    example = "to=hot 'where=temp > 30' --out hot=hot.csv")
public record Tee(
    @Parameter("the name of the output") String to,
    @Parameter(value = "an expression: only rows where it is true are copied", optional = true)
        @Nullable String where)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {
  /** Checks the name and the expression. */
  public Tee {
    if (to.isEmpty()) {
      throw new UsageException("to needs the name of an output, as in --out NAME=STREAM");
    }
    if (where != null) {
      Conditions.check(where);
    }
  }

  /** Copies every row. */
  public Tee(String to) {
    this(to, null);
  }

  @Override
  public Timetable apply(Window window) {
    // Even with no rows, so that a file gets its header.
    window.write(to, where == null ? window : new Filter(where).apply(window));
    return window;
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    return where == null ? Columns.all() : new Filter(where).columns();
  }

  @Override
  public Set<String> namedOutputs() {
    return Set.of(to);
  }
}
