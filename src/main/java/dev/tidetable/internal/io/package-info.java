/** Topics, files and memory behind one interface for reading and one for writing. */
@NullMarked
package dev.tidetable.internal.io;

import org.jspecify.annotations.NullMarked;
