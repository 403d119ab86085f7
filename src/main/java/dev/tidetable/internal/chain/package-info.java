/** Runs a list of functions, each with a state that is stored as JSON. */
@NullMarked
package dev.tidetable.internal.chain;

import org.jspecify.annotations.NullMarked;
