/** Runs a plan as the Flink job, and follows that job. */
@NullMarked
package dev.tidetable.internal.runtime.flink;

import org.jspecify.annotations.NullMarked;
