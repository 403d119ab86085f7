/** Runs functions and transformations between streams. */
@NullMarked
package dev.tidetable.processor;

import org.jspecify.annotations.NullMarked;
