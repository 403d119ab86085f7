/** Charts of columns against time, drawn with no display. */
@NullMarked
package dev.tidetable.internal.plot;

import org.jspecify.annotations.NullMarked;
