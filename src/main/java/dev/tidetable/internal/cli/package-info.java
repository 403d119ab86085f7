/** The commands, and the main class for the shell and for flink run: arguments in, text out. */
@NullMarked
package dev.tidetable.internal.cli;

import org.jspecify.annotations.NullMarked;
