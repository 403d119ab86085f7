package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.MovingSpread;
import dev.tidetable.table.Column;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.util.Map;

/** The standard deviation of the trailing values. */
@Description(
    value = "The standard deviation of the trailing values.",
    result = "`std`: divides by n - 1, and is 0 for one value.",
    example = "column=temp length=5m")
public record Movstd(
    @Parameter(COLUMN) String column, @Parameter(Length.HELP) Length length, Output output)
    implements ColumnFunction<MovingSpread.State>, Builtin<MovingSpread.State> {
  /** Over a number of rows, as the column {@code std}. */
  public Movstd(String column, int rows) {
    this(column, Length.of(rows), Output.DEFAULT);
  }

  /** Over a span of time, as the column {@code std}. */
  public Movstd(String column, Duration duration) {
    this(column, Length.of(duration), Output.DEFAULT);
  }

  @Override
  public MovingSpread.State init() {
    return MovingSpread.START;
  }

  @Override
  public Result<MovingSpread.State> apply(Window window, MovingSpread.State state) {
    var trail = new MovingSpread(state, length.rows(), length.duration());
    Column results = trail.over(window, ColumnList.only(column));
    return Result.of(output.table(window, "std", results), trail.state());
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(
        StreamFunction<MovingSpread.State> whole,
        Map<String, StreamFunction<MovingSpread.State>> parts)
        implements EachColumn<MovingSpread.State> {}
    return EachColumn.prepare(this, (name, alone) -> new Movstd(name, length, alone), Several::new);
  }
}
