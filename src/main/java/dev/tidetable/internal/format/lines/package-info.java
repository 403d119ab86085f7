/** Text read in chunks of whole lines, and the rows that come of them. */
@NullMarked
package dev.tidetable.internal.format.lines;

import org.jspecify.annotations.NullMarked;
