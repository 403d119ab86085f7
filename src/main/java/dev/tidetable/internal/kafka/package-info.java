/** Kafka clients, topics, records as rows, and the plain reader and writer. */
@NullMarked
package dev.tidetable.internal.kafka;

import org.jspecify.annotations.NullMarked;
