/** A real single-node Kafka for the demo, trials and tests. */
@NullMarked
package dev.tidetable.internal.broker;

import org.jspecify.annotations.NullMarked;
