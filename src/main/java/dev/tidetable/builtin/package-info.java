/** The built-in functions, each a record on the same interface that users get. */
@NullMarked
package dev.tidetable.builtin;

import org.jspecify.annotations.NullMarked;
