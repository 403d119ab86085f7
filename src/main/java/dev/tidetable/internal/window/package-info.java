/** Input progress, ordering, cutting windows and calling the function, in plain Java. */
@NullMarked
package dev.tidetable.internal.window;

import org.jspecify.annotations.NullMarked;
