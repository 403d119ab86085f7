package dev.tidetable.internal.format.lines;

import dev.tidetable.internal.format.DayOrder;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import java.util.Map;

/**
 * What is asked of the reader of one file.
 *
 * @param earlier the types that columns had in the files before this one
 * @param dayOrder as far as those files showed it
 */
public record Request(
    ReadOptions options, Columns columns, Map<String, ColumnType> earlier, DayOrder dayOrder) {}
