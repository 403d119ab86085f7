/** Expressions over columns: parsed by EvalEx, and computed a whole column at a time. */
@NullMarked
package dev.tidetable.internal.expression;

import org.jspecify.annotations.NullMarked;
