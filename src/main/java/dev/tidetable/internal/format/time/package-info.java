/** Times as text, in both directions, and the guesses that a file leaves to its reader. */
@NullMarked
package dev.tidetable.internal.format.time;

import org.jspecify.annotations.NullMarked;
