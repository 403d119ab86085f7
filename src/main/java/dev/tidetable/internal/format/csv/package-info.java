/** CSV and TSV, as spreadsheets, loggers and people write them. */
@NullMarked
package dev.tidetable.internal.format.csv;

import org.jspecify.annotations.NullMarked;
