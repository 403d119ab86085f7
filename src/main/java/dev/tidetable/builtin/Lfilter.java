package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.LinearFilter;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.util.List;
import java.util.Map;

/** An FIR or IIR filter with the given coefficients. */
@Description(
    value = "An FIR or IIR filter with the given coefficients.",
    result = "`filtered`: starts at rest, as `filter(b, a, x)` does in MATLAB and Octave.",
    example = "column=volt b=0.25,0.5,0.25")
public record Lfilter(
    @Parameter(COLUMN) String column,
    @Parameter("the coefficients of the input, newest first") List<Double> b,
    @Parameter(value = "the coefficients of the output, newest first", orElse = "1") List<Double> a,
    Output output)
    implements ColumnFunction<double[]>, Builtin<double[]> {
  /** Checks the coefficients. */
  public Lfilter {
    b = List.copyOf(b);
    a = List.copyOf(a);
    for (List<Double> coefficients : List.of(b, a)) {
      if (coefficients.isEmpty() || !coefficients.stream().allMatch(Double::isFinite)) {
        throw new UsageException(
            "b and a each need one or more finite numbers, not " + coefficients);
      }
    }
    if (a.get(0) == 0) {
      throw new UsageException("the first coefficient of a cannot be 0");
    }
  }

  /** Returns the column {@code filtered}. */
  public Lfilter(String column, List<Double> b, List<Double> a) {
    this(column, b, a, Output.DEFAULT);
  }

  @Override
  public double[] init() {
    return new double[0];
  }

  @Override
  public Result<double[]> apply(Window window, double[] state) {
    return Filtering.apply(this, LinearFilter.of(b, a), /* start= */ null, window, state);
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(StreamFunction<double[]> whole, Map<String, StreamFunction<double[]>> parts)
        implements EachColumn<double[]> {}
    return EachColumn.prepare(this, (name, alone) -> new Lfilter(name, b, a, alone), Several::new);
  }
}
