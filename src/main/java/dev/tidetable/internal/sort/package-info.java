/** Sorting on primitive arrays. */
@NullMarked
package dev.tidetable.internal.sort;

import org.jspecify.annotations.NullMarked;
