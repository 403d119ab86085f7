/** Runs a plan, or reads a stream, in the calling thread. */
@NullMarked
package dev.tidetable.internal.runtime.local;

import org.jspecify.annotations.NullMarked;
