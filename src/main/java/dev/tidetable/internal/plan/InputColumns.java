package dev.tidetable.internal.plan;

import dev.tidetable.table.Schema;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a look at an input has shown of its columns.
 *
 * @param schema with at least those that the run reads
 * @param isComplete false if the input has had no row to tell by, or was not looked at
 * @param allNames of every column, read or not; asked for only to explain a mistake
 */
public record InputColumns(Schema schema, boolean isComplete, Supplier<List<String>> allNames) {}
