/** Aligned columns, for people to read. */
@NullMarked
package dev.tidetable.internal.format.table;

import org.jspecify.annotations.NullMarked;
