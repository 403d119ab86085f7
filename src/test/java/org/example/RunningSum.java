package org.example;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Window;

/** A user's function with a record for its state. */
public record RunningSum(String column) implements StreamFunction<RunningSum.Total> {
  /** The sum so far, and of how many rows. */
  public record Total(long sum, long rows) {}

  @Override
  public Total init() {
    return new Total(0, 0);
  }

  @Override
  public Result<Total> apply(Window window, Total total) {
    LongColumn sums = window.longs(column).cumsum(total.sum());
    return Result.of(
        window.withOnly("sum", sums),
        new Total(sums.lastOr(total.sum()), total.rows() + window.rowCount()));
  }
}
