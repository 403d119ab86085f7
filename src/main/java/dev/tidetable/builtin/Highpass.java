package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.LinearFilter;
import dev.tidetable.table.Window;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Butterworth high-pass filter. */
@Description(
    value = "A Butterworth high-pass filter.",
    result = "`filtered`. Rows are taken to be evenly spaced.",
    example = "column=volt cutoff=5 rate=100 order=4")
public record Highpass(
    @Parameter(COLUMN) String column,
    @Parameter(Checks.CUTOFF) double cutoff,
    @Parameter(Checks.RATE) double rate,
    @Parameter(value = Checks.ORDER, orElse = "2") int order,
    @Parameter(value = Checks.START, optional = true) @Nullable FilterStart start,
    Output output)
    implements ColumnFunction<double[]>, Builtin<double[]> {
  /** Checks that there is such a filter. */
  public Highpass {
    Checks.butterworth(cutoff, rate, order);
  }

  /** Starts at rest. */
  public Highpass(String column, double cutoff, double rate, int order, Output output) {
    this(column, cutoff, rate, order, null, output);
  }

  /** Starts at rest, and returns the column {@code filtered}. */
  public Highpass(String column, double cutoff, double rate, int order) {
    this(column, cutoff, rate, order, Output.DEFAULT);
  }

  @Override
  public double[] init() {
    return new double[0];
  }

  @Override
  public Result<double[]> apply(Window window, double[] state) {
    return Filtering.apply(
        this, LinearFilter.butterworth(true, order, cutoff, rate), start, window, state);
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(StreamFunction<double[]> whole, Map<String, StreamFunction<double[]>> parts)
        implements EachColumn<double[]> {}
    return EachColumn.prepare(
        this, (name, alone) -> new Highpass(name, cutoff, rate, order, start, alone), Several::new);
  }
}
