/** Kafka topics as sources and sinks: clients, and records as rows. */
@NullMarked
package dev.tidetable.internal.connector.kafka;

import org.jspecify.annotations.NullMarked;
