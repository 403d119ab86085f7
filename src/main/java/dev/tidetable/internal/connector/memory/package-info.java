/** Tables in memory as a source and a sink. */
@NullMarked
package dev.tidetable.internal.connector.memory;

import org.jspecify.annotations.NullMarked;
