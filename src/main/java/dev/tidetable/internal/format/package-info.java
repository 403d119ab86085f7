/** The registry of file formats. Each format has a package below this one. */
@NullMarked
package dev.tidetable.internal.format;

import org.jspecify.annotations.NullMarked;
