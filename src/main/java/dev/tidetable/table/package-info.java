/** Immutable tables of timestamped rows, held in columns. */
@NullMarked
package dev.tidetable.table;

import org.jspecify.annotations.NullMarked;
