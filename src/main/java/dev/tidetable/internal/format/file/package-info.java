/** Files, globs and standard streams as sources and targets of tables. */
@NullMarked
package dev.tidetable.internal.format.file;

import org.jspecify.annotations.NullMarked;
