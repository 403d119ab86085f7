/** Tidetable's operator, for a Flink job of your own. */
@NullMarked
package dev.tidetable.flink;

import org.jspecify.annotations.NullMarked;
