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

/** The change from the previous value. */
@Description(
    value = "The change from the previous value.",
    result = "`diff`: missing for the first row. Whole numbers and decimals stay exact.",
    example = "column=temp")
public record Diff(@Parameter(COLUMN) String column, Output output)
    implements ColumnFunction<Scan.State>, Builtin<Scan.State> {

  /** Returns the column {@code diff}. */
  public Diff(String column) {
    this(column, Output.DEFAULT);
  }

  @Override
  public Scan.State init() {
    return Scan.START;
  }

  @Override
  public Result<Scan.State> apply(Window window, Scan.State state) {
    Scan scan = new Scan(Scan.Rule.DIFFERENCE, state);
    Column results = scan.over(Numbers.exact(window, ColumnList.only(column)));
    return Result.of(output.table(window, "diff", results), scan.state());
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(StreamFunction<Scan.State> whole, Map<String, StreamFunction<Scan.State>> parts)
        implements EachColumn<Scan.State> {}
    return EachColumn.prepare(this, Diff::new, Several::new);
  }
}
