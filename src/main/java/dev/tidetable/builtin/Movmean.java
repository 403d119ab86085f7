package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.MovingFold;
import dev.tidetable.table.Column;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.util.Map;

/** The mean of the trailing values. */
@Description(
    value = "The mean of the trailing values.",
    result = "`mean`.",
    example = "column=temp length=10")
public record Movmean(
    @Parameter(COLUMN) String column, @Parameter(Length.HELP) Length length, Output output)
    implements ColumnFunction<MovingFold.State>, Builtin<MovingFold.State> {
  /** Over a number of rows, as the column {@code mean}. */
  public Movmean(String column, int rows) {
    this(column, Length.of(rows), Output.DEFAULT);
  }

  /** Over a span of time, as the column {@code mean}. */
  public Movmean(String column, Duration duration) {
    this(column, Length.of(duration), Output.DEFAULT);
  }

  @Override
  public MovingFold.State init() {
    return MovingFold.START;
  }

  @Override
  public Result<MovingFold.State> apply(Window window, MovingFold.State state) {
    var trail = new MovingFold(MovingFold.Kind.MEAN, state, length.rows(), length.duration());
    Column results = trail.over(window, ColumnList.only(column));
    return Result.of(output.table(window, "mean", results), trail.state());
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(
        StreamFunction<MovingFold.State> whole, Map<String, StreamFunction<MovingFold.State>> parts)
        implements EachColumn<MovingFold.State> {}
    return EachColumn.prepare(
        this, (name, alone) -> new Movmean(name, length, alone), Several::new);
  }
}
