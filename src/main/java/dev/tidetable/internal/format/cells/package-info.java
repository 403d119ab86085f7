/** From the text of a file's cells to values: numbers, times, names and types. */
@NullMarked
package dev.tidetable.internal.format.cells;

import org.jspecify.annotations.NullMarked;
