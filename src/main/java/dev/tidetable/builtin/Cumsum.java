package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.Sum;
import dev.tidetable.table.Column;
import dev.tidetable.table.Window;
import java.util.Map;

/** The running sum: exact for whole numbers and decimals, compensated for doubles. */
@Description(
    value = "The running sum.",
    result =
        "`sum`: exact for whole numbers and decimals, up to 2^63 and 38 digits;"
            + " compensated for doubles.",
    example = "column=energy")
public record Cumsum(@Parameter(COLUMN) String column, Output output)
    implements ColumnFunction<Sum.State>, Builtin<Sum.State> {
  /** Returns the column {@code sum}. */
  public Cumsum(String column) {
    this(column, Output.DEFAULT);
  }

  @Override
  public Sum.State init() {
    return Sum.ZERO;
  }

  @Override
  public Result<Sum.State> apply(Window window, Sum.State state) {
    Sum sum = new Sum(state);
    Column sums = sum.addAll(Numbers.exact(window, ColumnList.only(column)));
    return Result.of(output.table(window, "sum", sums), sum.state());
  }

  @Override
  public boolean takesLateRows() {
    return true;
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(StreamFunction<Sum.State> whole, Map<String, StreamFunction<Sum.State>> parts)
        implements EachColumn<Sum.State> {}
    return EachColumn.prepare(this, Cumsum::new, Several::new);
  }
}
