package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.MovingMedian;
import dev.tidetable.table.Column;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.util.Map;

/** The median of the trailing values. */
@Description(
    value = "The median of the trailing values.",
    result = "`median`.",
    example = "column=temp length=5")
public record Movmedian(
    @Parameter(COLUMN) String column, @Parameter(Length.HELP) Length length, Output output)
    implements ColumnFunction<MovingMedian.State>, Builtin<MovingMedian.State> {
  /** Over a number of rows, as the column {@code median}. */
  public Movmedian(String column, int rows) {
    this(column, Length.of(rows), Output.DEFAULT);
  }

  /** Over a span of time, as the column {@code median}. */
  public Movmedian(String column, Duration duration) {
    this(column, Length.of(duration), Output.DEFAULT);
  }

  @Override
  public MovingMedian.State init() {
    return MovingMedian.START;
  }

  @Override
  public Result<MovingMedian.State> apply(Window window, MovingMedian.State state) {
    var trail = new MovingMedian(state, length.rows(), length.duration());
    Column results = trail.over(window, ColumnList.only(column));
    return Result.of(output.table(window, "median", results), trail.state());
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(
        StreamFunction<MovingMedian.State> whole,
        Map<String, StreamFunction<MovingMedian.State>> parts)
        implements EachColumn<MovingMedian.State> {}
    return EachColumn.prepare(
        this, (name, alone) -> new Movmedian(name, length, alone), Several::new);
  }
}
