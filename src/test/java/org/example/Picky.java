package org.example;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Window;

/** A user's function that fails, in a method of its own, on a value above its limit. */
public record Picky(long limit) implements StreamFunction<Long> {
  @Override
  public Long init() {
    return 0L;
  }

  @Override
  public Result<Long> apply(Window window, Long windows) {
    check(window.longs("x").lastOr(0));
    return Result.of(window, windows + 1);
  }

  private void check(long value) {
    if (value > limit) {
      throw new IllegalStateException("too high: " + value);
    }
  }
}
