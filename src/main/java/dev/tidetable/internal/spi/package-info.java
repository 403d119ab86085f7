/** What a source, a sink, a format and a state store are. */
@NullMarked
package dev.tidetable.internal.spi;

import org.jspecify.annotations.NullMarked;
