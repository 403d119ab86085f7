package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.internal.builtin.LinearFilter;
import dev.tidetable.table.Window;

/** A Butterworth low-pass filter. */
@Description(
    value = "A Butterworth low-pass filter.",
    result = "`filtered`: starts at rest. Rows are taken to be evenly spaced.",
    example = "column=volt cutoff=5 rate=100 order=4")
public record Lowpass(
    @Parameter(COLUMN) String column,
    @Parameter(Checks.CUTOFF) double cutoff,
    @Parameter(Checks.RATE) double rate,
    @Parameter(value = Checks.ORDER, orElse = "2") int order,
    Output output)
    implements ColumnFunction<double[]>, Builtin<double[]> {
  /** Checks that there is such a filter. */
  public Lowpass {
    Checks.butterworth(cutoff, rate, order);
  }

  /** Returns the column {@code filtered}. */
  public Lowpass(String column, double cutoff, double rate, int order) {
    this(column, cutoff, rate, order, Output.DEFAULT);
  }

  @Override
  public double[] init() {
    return new double[0];
  }

  @Override
  public Result<double[]> apply(Window window, double[] state) {
    LinearFilter filter = LinearFilter.butterworth(false, order, cutoff, rate);
    double[] delays = filter.fitted(state);
    return Result.of(output.table(window, "filtered", filter.over(window, column, delays)), delays);
  }
}
