package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Timetable;
import java.util.function.Consumer;

/**
 * The output of an engine that runs no function. It drops nothing: late rows are one more window.
 */
record PassedWindows(Consumer<Timetable> windows) implements EngineOutput {
  @Override
  public void results(String name, String groupId, Timetable results, Batch window) {
    windows.accept(results);
  }

  @Override
  public void rejectedByStep(String step, String groupId, Timetable rows, String reason) {
    windows.accept(rows);
  }

  @Override
  public void rejected(String groupId, Batch rows, String reason) {
    windows.accept(rows.rows().sortByTime());
  }

  @Override
  public void notice(String message) {}
}
