package dev.tidetable.stream;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka record as it is on the topic.
 *
 * @param partition its partition
 * @param offset its place in that partition
 * @param timestamp the record's own timestamp
 * @param key its key's bytes, or null
 * @param value its value's bytes, or null for a tombstone
 * @param headers the last value of each header
 */
public record KafkaEvent(
    int partition,
    long offset,
    Instant timestamp,
    byte @Nullable [] key,
    byte @Nullable [] value,
    Map<String, byte @Nullable []> headers) {}
