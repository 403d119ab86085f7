/** Text for people: aligned cells, and hints for misspelt names. */
@NullMarked
package dev.tidetable.internal.text;

import org.jspecify.annotations.NullMarked;
