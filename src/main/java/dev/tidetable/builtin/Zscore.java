package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.MovingSpread;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.Trail;
import dev.tidetable.table.Column;
import dev.tidetable.table.Window;
import java.util.Map;

/** By how many standard deviations a value differs from the mean of those before it. */
@Description(
    value = "By how many standard deviations a value differs from the mean of those before it.",
    result =
        "`zscore`: missing until there are `length` earlier values. If those are all equal, it is"
            + " missing for one more of the same, and infinite for any other.",
    example = "column=temp length=288 keep=all then filter 'where=abs(zscore) > 4'")
public record Zscore(
    @Parameter(COLUMN) String column,
    @Parameter("a number of rows: how many earlier values to compare with") int length,
    Output output)
    implements ColumnFunction<MovingSpread.State>, Builtin<MovingSpread.State> {
  /** A standard deviation needs two values. */
  public Zscore {
    Checks.within("length", length, 2, Trail.MOST_ROWS);
  }

  /** Returns the column {@code zscore}. */
  public Zscore(String column, int length) {
    this(column, length, Output.DEFAULT);
  }

  @Override
  public MovingSpread.State init() {
    return MovingSpread.START;
  }

  @Override
  public Result<MovingSpread.State> apply(Window window, MovingSpread.State state) {
    var before = new MovingSpread(state, length, null);
    Column scores =
        Numbers.eachFinite(
            window,
            ColumnList.only(column),
            (row, value, rest) -> {
              double score = before.size() == length ? before.score(value, rest) : Double.NaN;
              before.add(0, value, rest);
              return score;
            });
    return Result.of(output.table(window, "zscore", scores), before.state());
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(
        StreamFunction<MovingSpread.State> whole,
        Map<String, StreamFunction<MovingSpread.State>> parts)
        implements EachColumn<MovingSpread.State> {}
    return EachColumn.prepare(this, (name, alone) -> new Zscore(name, length, alone), Several::new);
  }
}
