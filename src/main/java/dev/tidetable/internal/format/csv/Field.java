package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.DecimalMark;
import dev.tidetable.table.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a CSV file that is read.
 *
 * @param position among the cells of a row
 * @param type null while it has had no value
 * @param declared whether the function or the schema gave the type, so that 007 can only mean 7
 * @param mayWiden whether whole numbers may become doubles
 */
record Field(
    int position,
    String name,
    @Nullable ColumnType type,
    boolean declared,
    boolean mayWiden,
    DecimalMark mark) {}
