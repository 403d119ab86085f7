/** Files of JSON and JSON Lines, cut into events for the JSON decoder. */
@NullMarked
package dev.tidetable.internal.format.jsonfile;

import org.jspecify.annotations.NullMarked;
