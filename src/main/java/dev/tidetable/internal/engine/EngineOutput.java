package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Timetable;

/** Takes what the engine gives. */
public interface EngineOutput {
  /** What one window gave for the output of this name. */
  void results(String output, String groupId, Timetable results, Batch window);

  /** Rows that a step has set aside. They need not be the input's. */
  void rejectedByStep(String step, String groupId, Timetable rows, String reason);

  /** Rows that the function will not get. */
  void rejected(String groupId, Batch rows, String reason);

  /** Something that a person should hear of at once. */
  void notice(String message);
}
