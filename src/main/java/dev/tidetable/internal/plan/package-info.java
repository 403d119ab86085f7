/** A run as it is asked for and as it is compiled, with the checks that need no row. */
@NullMarked
package dev.tidetable.internal.plan;

import org.jspecify.annotations.NullMarked;
