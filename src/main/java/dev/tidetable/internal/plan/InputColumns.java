package dev.tidetable.internal.plan;

import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.table.Schema;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a look at an input has shown of its columns.
 *
 * @param schema with at least those that the run reads
 * @param allNames of every column, read or not; asked for only to explain a mistake
 */
public record InputColumns(Schema schema, ColumnSurvey survey, Supplier<List<String>> allNames) {}
