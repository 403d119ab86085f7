package dev.tidetable.internal.connector.kafka;

import java.io.Serializable;
import java.util.function.BinaryOperator;

/**
 * What a writer has to know of a topic.
 *
 * @param retentionMillis the age at which records are deleted, or -1 for never
 * @param maxAgeMillis the age past which the broker refuses a record's timestamp
 * @param compacted whether it refuses a record with no key
 */
public record TopicRules(
    int partitions,
    boolean logAppendTime,
    int maxMessageBytes,
    long retentionMillis,
    long maxAgeMillis,
    boolean compacted)
    implements Serializable {
  /** Kafka's own default for max.message.bytes. */
  public static final int USUAL_MAX_BYTES = 1_048_588;

  /** A batch's and a record's fields at their longest, and the frame of a compression. */
  private static final int OVERHEAD_BYTES = 120;

  /** Compressing what is random adds up to one byte in so many. */
  private static final int BYTES_PER_ADDED_BYTE = 2048;

  /** For a topic that takes any timestamp and any key. */
  public TopicRules(
      int partitions, boolean logAppendTime, int maxMessageBytes, long retentionMillis) {
    this(partitions, logAppendTime, maxMessageBytes, retentionMillis, Long.MAX_VALUE, false);
  }

  /**
   * The rules of a topic, for a producer with the properties of {@code client}.
   *
   * @param setting gives the topic's setting of a name, or else its second argument
   */
  static TopicRules of(int partitions, BinaryOperator<String> setting, Topic client) {
    boolean logAppendTime = setting.apply("message.timestamp.type", "").equals("LogAppendTime");
    String policy = setting.apply("cleanup.policy", "");
    long maxBytes =
        Long.parseLong(setting.apply("max.message.bytes", String.valueOf(USUAL_MAX_BYTES)));
    String maxRequest = client.properties().getOrDefault("max.request.size", "").strip();
    if (maxRequest.matches("\\d{1,10}")) {
      maxBytes = Math.min(maxBytes, Long.parseLong(maxRequest));
    }
    String never = String.valueOf(Long.MAX_VALUE);
    // Before Kafka 3.6, one setting had the limit for both directions.
    long maxAge =
        Math.min(
            Long.parseLong(setting.apply("message.timestamp.before.max.ms", never)),
            Long.parseLong(setting.apply("message.timestamp.difference.max.ms", never)));
    return new TopicRules(
        partitions,
        logAppendTime,
        (int) Math.min(maxBytes, Clients.MAX_RECORD_BYTES),
        policy.contains("delete") && !logAppendTime
            ? Long.parseLong(setting.apply("retention.ms", "-1"))
            : -1,
        logAppendTime ? Long.MAX_VALUE : maxAge,
        policy.contains("compact"));
  }

  /** The most that a record's key, value and headers can have together. */
  int room() {
    return maxMessageBytes - OVERHEAD_BYTES - maxMessageBytes / BYTES_PER_ADDED_BYTE;
  }
}
