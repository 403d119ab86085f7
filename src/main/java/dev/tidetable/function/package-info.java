/** What users implement: a function of a window and a state. */
@NullMarked
package dev.tidetable.function;

import org.jspecify.annotations.NullMarked;
