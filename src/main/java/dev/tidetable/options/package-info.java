/** The settings of streams and runs, as plain values. */
@NullMarked
package dev.tidetable.options;

import org.jspecify.annotations.NullMarked;
