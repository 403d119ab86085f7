/** Files of JSON and JSON Lines, cut into events for the JSON decoder. */
@NullMarked
package dev.tidetable.internal.format.json.file;

import org.jspecify.annotations.NullMarked;
