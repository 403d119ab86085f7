package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Timetable;

/** Takes what the engine gives. */
public interface EngineOutput {
  /**
   * The results for one window.
   *
   * @param places those of the window's own rows
   */
  void results(String groupId, Timetable results, long[] places);

  /** Rows that the function will not get. */
  void rejected(String groupId, Batch rows, String reason);

  /** Something that a person should hear of at once. */
  void notice(String message);
}
