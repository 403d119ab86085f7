/** JSON events to columns, and rows to JSON objects. */
@NullMarked
package dev.tidetable.internal.format.json;

import org.jspecify.annotations.NullMarked;
