package dev.tidetable.function;

import dev.tidetable.table.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a function is told about its run before the first row.
 *
 * @param inputs the columns that are read from each input, by its name, in the order in which the
 *     inputs were given. An input that had no rows yet may lack some, and an operator in a Flink
 *     job of your own has no inputs here
 * @param columns those of the windows that this step will get; empty if only its rows can tell
 * @param groupBy the columns that rows are grouped by
 */
public record StepContext(
    Map<String, Schema> inputs, Optional<Schema> columns, List<String> groupBy) {}
