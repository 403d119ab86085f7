package org.example;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Window;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** A running sum that hangs on the group k5 while a file exists, and heeds no interrupt. */
public record Gated(String gate) implements StreamFunction<Long> {
  @Override
  public Long init() {
    return 0L;
  }

  @Override
  public Result<Long> apply(Window window, Long sum) {
    while (window.group().containsValue("k5") && Files.exists(Path.of(gate))) {
      LockSupport.parkNanos(10_000_000);
    }
    LongColumn sums = window.longs("R").cumsum(sum);
    return Result.of(window.withOnly("sum", sums), sums.lastOr(sum));
  }

  @Override
  public boolean rowWise() {
    return true;
  }
}
