package dev.tidetable.function;

import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;

/** A function that remembers nothing from one window to the next, so one method is enough. */
@FunctionalInterface
public interface StatelessFunction extends StreamFunction<StatelessFunction.NoState> {
  /** The state of a function that has none. */
  record NoState() {}

  /** The results for one window. */
  Timetable apply(Window window);

  @Override
  default Result<NoState> apply(Window window, NoState state) {
    return Result.of(apply(window), state);
  }

  @Override
  default NoState init() {
    return new NoState();
  }

  /** Each row's result stands alone if the function is row-wise, so their order changes nothing. */
  @Override
  default boolean takesLateRows() {
    return rowWise();
  }
}
