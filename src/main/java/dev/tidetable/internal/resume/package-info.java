/** A run's identity, its state folder, and whether it may go on. */
@NullMarked
package dev.tidetable.internal.resume;

import org.jspecify.annotations.NullMarked;
