package org.example;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Window;

/** A running sum whose state takes 6 MB for each group. */
public record Hoard() implements StreamFunction<Hoard.Total> {
  /** The sum so far, and text that only takes room. */
  public record Total(long sum, String ballast) {}

  @Override
  public Total init() {
    return new Total(0, "");
  }

  @Override
  public Result<Total> apply(Window window, Total total) {
    LongColumn sums = window.longs("R").cumsum(total.sum());
    return Result.of(
        window.withOnly("sum", sums), new Total(sums.lastOr(total.sum()), "x".repeat(6 << 20)));
  }

  @Override
  public boolean rowWise() {
    return true;
  }
}
