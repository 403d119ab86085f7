/** KafkaSink and the other outputs, with the journal and receipts that make them exactly-once. */
@NullMarked
package dev.tidetable.internal.runtime.flink.sink;

import org.jspecify.annotations.NullMarked;
