/** The arithmetic and the states that the built-in functions share. */
@NullMarked
package dev.tidetable.internal.builtin;

import org.jspecify.annotations.NullMarked;
