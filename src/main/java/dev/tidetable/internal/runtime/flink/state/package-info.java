/** Flink's storage and state backend, with a checksum on every file. */
@NullMarked
package dev.tidetable.internal.runtime.flink.state;

import org.jspecify.annotations.NullMarked;
