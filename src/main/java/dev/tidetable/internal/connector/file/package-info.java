/** Files, globs and standard streams as sources and sinks. */
@NullMarked
package dev.tidetable.internal.connector.file;

import org.jspecify.annotations.NullMarked;
