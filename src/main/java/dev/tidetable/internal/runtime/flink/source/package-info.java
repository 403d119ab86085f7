/** KafkaSource, with a reader whose watermarks wait for lagging partitions. */
@NullMarked
package dev.tidetable.internal.runtime.flink.source;

import org.jspecify.annotations.NullMarked;
