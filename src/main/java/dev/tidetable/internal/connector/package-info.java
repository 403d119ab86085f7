/** The kinds of stream. Each is a package below this one, and a line in Connectors. */
@NullMarked
package dev.tidetable.internal.connector;

import org.jspecify.annotations.NullMarked;
