package dev.tidetable.builtin;

import dev.tidetable.function.Result;
import dev.tidetable.internal.builtin.LinearFilter;
import dev.tidetable.table.Window;
import org.jspecify.annotations.Nullable;

/** What the signal filters do with a window, whatever their coefficients. */
final class Filtering {
  private Filtering() {}

  /** With no {@code start}, a filter starts at rest. */
  static Result<double[]> apply(
      ColumnFunction<double[]> function,
      LinearFilter filter,
      @Nullable FilterStart start,
      Window window,
      double[] state) {
    String name = ColumnList.only(function.column());
    double[] delays =
        start == FilterStart.FIRST ? filter.settled(state, window, name) : filter.fitted(state);
    return Result.of(
        function.output().table(window, "filtered", filter.over(window, name, delays)), delays);
  }
}
