/** KafkaSink, with the journal and receipts that close its gaps. */
@NullMarked
package dev.tidetable.internal.flink.sink;

import org.jspecify.annotations.NullMarked;
