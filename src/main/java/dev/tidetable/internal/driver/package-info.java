/** Chooses between the two drivers, and is the one that runs in the calling thread. */
@NullMarked
package dev.tidetable.internal.driver;

import org.jspecify.annotations.NullMarked;
