/** Batches of rows: their places, their groups, their binary form, and sorting them on disk. */
@NullMarked
package dev.tidetable.internal.rows;

import org.jspecify.annotations.NullMarked;
