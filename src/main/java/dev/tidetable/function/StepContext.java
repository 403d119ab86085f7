package dev.tidetable.function;

import dev.tidetable.table.Schema;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a function is told about its run before the first row.
 *
 * @param inputs the columns that are read from each input, by its name, in the order in which the
 *     inputs were given. An operator in a Flink job of your own has no inputs here
 * @param emptyInputs the names of those that have had no rows yet, and so may have more columns
 * @param columns those of the windows that this step will get; empty if only its rows can tell
 * @param groupBy the columns that rows are grouped by
 * @param zone that of the run's time windows, and of times that name none
 * @param closeAfter how long a group may be silent before its windows close, and so how long a
 *     function should wait for its next row
 * @param rowWindows whether the run's windows are cut by a count of rows, and not by time
 * @param before the steps before this one, as they were given
 * @param after the steps after it
 */
public record StepContext(
    Map<String, Schema> inputs,
    Set<String> emptyInputs,
    Optional<Schema> columns,
    List<String> groupBy,
    ZoneId zone,
    Duration closeAfter,
    boolean rowWindows,
    List<StreamFunction<?>> before,
    List<StreamFunction<?>> after) {
  /** The default of {@link #closeAfter}: a device that was offline for days is still exact. */
  public static final Duration CLOSE_AFTER = Duration.ofDays(7);

  /** For a function that is its run's only step, and has no empty input. */
  public StepContext(
      Map<String, Schema> inputs, Optional<Schema> columns, List<String> groupBy, ZoneId zone) {
    this(
        inputs,
        Set.of(),
        columns,
        groupBy,
        zone,
        CLOSE_AFTER,
        /* rowWindows= */ false,
        List.of(),
        List.of());
  }
}
