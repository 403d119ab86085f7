/** The one class that savepoints of format 1 name. */
@NullMarked
package dev.tidetable.internal.flink.data;

import org.jspecify.annotations.NullMarked;
