/** Streams of timestamped rows: Kafka topics, files, memory, and one for tests. */
@NullMarked
package dev.tidetable.stream;

import org.jspecify.annotations.NullMarked;
