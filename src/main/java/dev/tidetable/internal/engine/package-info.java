/** Ordering rows, cutting windows, timers and calling the steps, in plain Java. */
@NullMarked
package dev.tidetable.internal.engine;

import org.jspecify.annotations.NullMarked;
