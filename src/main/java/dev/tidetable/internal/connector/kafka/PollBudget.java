package dev.tidetable.internal.connector.kafka;

import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Ends a poll once it has unpacked so many bytes. Kafka limits only records and compressed bytes,
 * and a megabyte of those can fill any heap. When a deserializer throws, the consumer returns the
 * records that it has, and begins the next poll with the one that was refused.
 */
final class PollBudget implements Deserializer<byte[]> {
  private final long most;
  private long spent;
  private int keyBytes;

  PollBudget(long most) {
    this.most = most;
  }

  /** A consumer whose every poll has to follow a call of {@link #renew}. */
  KafkaConsumer<byte[], byte[]> consumer(Topic topic, Map<String, String> settings) {
    Deserializer<byte[]> keys =
        (unused, key) -> {
          keyBytes = key.length;
          return key;
        };
    return Clients.create(
        topic, () -> new KafkaConsumer<>(Clients.consumerProperties(topic, settings), keys, this));
  }

  void renew() {
    spent = 0;
  }

  @Override
  public byte[] deserialize(String topic, byte[] value) {
    if (spent > most) {
      throw new SerializationException("this poll is full; the next has the record");
    }
    spent += (long) keyBytes + value.length;
    keyBytes = 0;
    return value;
  }
}
