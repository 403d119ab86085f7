/**
 * KafkaSource, with a reader that gives column batches and watermarks that wait for lagging
 * partitions.
 */
@NullMarked
package dev.tidetable.internal.flink.source;

import org.jspecify.annotations.NullMarked;
