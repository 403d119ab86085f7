package dev.tidetable.internal.plan;

import dev.tidetable.table.Schema;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a look at an input has shown of its columns.
 *
 * @param schema with at least those that the run reads
 * @param isComplete false if the input had no row to tell by
 * @param unseen those that it has only because --schema names them
 * @param allNames of every column, read or not; asked for only to explain a mistake
 */
public record InputColumns(
    Schema schema, boolean isComplete, List<String> unseen, Supplier<List<String>> allNames) {}
