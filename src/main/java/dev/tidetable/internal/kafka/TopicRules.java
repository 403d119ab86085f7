package dev.tidetable.internal.kafka;

import java.io.Serializable;

/**
 * What a writer has to know of a topic.
 *
 * @param retentionMillis the age at which records are deleted, or -1 for never
 */
public record TopicRules(
    int partitions, boolean logAppendTime, int maxMessageBytes, long retentionMillis)
    implements Serializable {}
