/** Bytes, scratch files and background work, for any other part. */
@NullMarked
package dev.tidetable.internal.io;

import org.jspecify.annotations.NullMarked;
