/** How far in time an input has got: watermarks, pausing and the look-ahead, with no I/O. */
@NullMarked
package dev.tidetable.internal.progress;

import org.jspecify.annotations.NullMarked;
