/** From a name, a source file or a class to a function; and jars for a cluster. */
@NullMarked
package dev.tidetable.internal.loader;

import org.jspecify.annotations.NullMarked;
