package org.example;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.Set;

/** Rejects the rows where x is 3, writes those above that to "high", and passes the rest on. */
public record Triage() implements StatelessFunction {
  @Override
  public Timetable apply(Window window) {
    window.reject(window.where(row -> row.getLong("x") == 3), "x is 3");
    window.write("high", window.where(row -> row.getLong("x") > 3).select("x"));
    return window.where(row -> row.getLong("x") < 3);
  }

  @Override
  public Set<String> namedOutputs() {
    return Set.of("high");
  }
}
