package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.Scan;
import dev.tidetable.table.Column;
import dev.tidetable.table.Window;
import java.util.Map;

/** The least value so far. */
@Description(
    value = "The least value so far.",
    result = "`min`. Whole numbers and decimals stay exact.",
    example = "column=temp")
public record Cummin(@Parameter(COLUMN) String column, Output output)
    implements ColumnFunction<Scan.State>, Builtin<Scan.State> {

  /** Returns the column {@code min}. */
  public Cummin(String column) {
    this(column, Output.DEFAULT);
  }

  @Override
  public Scan.State init() {
    return Scan.START;
  }

  @Override
  public Result<Scan.State> apply(Window window, Scan.State state) {
    Scan scan = new Scan(Scan.Rule.MIN, state);
    Column results = scan.over(Numbers.exact(window, ColumnList.only(column)));
    return Result.of(output.table(window, "min", results), scan.state());
  }

  @Override
  public boolean takesLateRows() {
    return true;
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(StreamFunction<Scan.State> whole, Map<String, StreamFunction<Scan.State>> parts)
        implements EachColumn<Scan.State> {}
    return EachColumn.prepare(this, Cummin::new, Several::new);
  }
}
