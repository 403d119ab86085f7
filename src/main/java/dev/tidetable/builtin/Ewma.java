package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.util.Map;

/** The exponentially weighted moving average. */
@Description(
    value = "The exponentially weighted moving average.",
    result =
        "`ewma`: alpha times the value, plus 1 - alpha times the previous result. It starts at the"
            + " first value.",
    example = "column=temp alpha=0.1")
public record Ewma(
    @Parameter(COLUMN) String column,
    @Parameter("the weight of the newest value, above 0 and at most 1") double alpha,
    Output output)
    implements ColumnFunction<Double>, Builtin<Double> {
  /** Checks the weight. */
  public Ewma {
    if (!(alpha > 0 && alpha <= 1)) {
      throw new UsageException("alpha must be above 0 and at most 1, not " + alpha);
    }
  }

  /** Returns the column {@code ewma}. */
  public Ewma(String column, double alpha) {
    this(column, alpha, Output.DEFAULT);
  }

  @Override
  public Double init() {
    return Double.NaN;
  }

  @Override
  public Result<Double> apply(Window window, Double state) {
    double[] average = {state};
    Column results =
        Numbers.eachFinite(
            window,
            ColumnList.only(column),
            (row, value, rest) -> {
              average[0] =
                  Double.isNaN(average[0]) ? value : alpha * value + (1 - alpha) * average[0];
              return average[0];
            });
    return Result.of(output.table(window, "ewma", results), average[0]);
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(StreamFunction<Double> whole, Map<String, StreamFunction<Double>> parts)
        implements EachColumn<Double> {}
    return EachColumn.prepare(this, (name, alone) -> new Ewma(name, alpha, alone), Several::new);
  }
}
