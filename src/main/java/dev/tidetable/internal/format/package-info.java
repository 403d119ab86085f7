/** Bytes to columns and back: JSON, CSV, times, type inference and the binary form. */
@NullMarked
package dev.tidetable.internal.format;

import org.jspecify.annotations.NullMarked;
