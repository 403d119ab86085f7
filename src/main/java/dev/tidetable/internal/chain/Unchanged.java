package dev.tidetable.internal.chain;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;

/**
 * The function that gives its rows back, for when only the engine's order and windows are wanted.
 */
public record Unchanged() implements StatelessFunction {
  public static final StreamFunction<?> ROWS = new Unchanged();

  @Override
  public Timetable apply(Window window) {
    return window;
  }

  @Override
  public boolean rowWise() {
    return true;
  }
}
