package dev.tidetable.internal.kafka;

import dev.tidetable.internal.format.LosslessUtf8;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Encodes rows for a topic, and refuses by name any that the topic would not take or not keep. */
public final class RowSender {
  /** Kafka's own fields in a batch of one record, at their longest. */
  private static final int OVERHEAD_BYTES = 100;

  private final String topic;
  private final TopicRules rules;
  private final RecordEncoder encoder;
  private final Consumer<ProducerRecord<byte[], byte[]>> out;

  public RowSender(
      String topic,
      TopicRules rules,
      RecordFormat format,
      Consumer<ProducerRecord<byte[], byte[]>> out) {
    this.topic = topic;
    this.rules = rules;
    this.encoder = new RecordEncoder(format, topic, rules.partitions(), rules.logAppendTime());
    this.out = out;
  }

  /** Sends the rows in order, with {@code fallbackKey} for those that have no key. */
  public void send(Timetable rows, @Nullable String fallbackKey) {
    long now = System.currentTimeMillis();
    long oldest = rules.retentionMillis() < 0 ? Long.MIN_VALUE : now - rules.retentionMillis();
    int[] row = {0};
    encoder.encode(
        rows,
        fallbackKey,
        now,
        record -> {
          if (record.timestamp() < oldest) {
            throw new TidetableException(
                "the topic "
                    + topic
                    + " would delete the row of "
                    + rows.times().instant(row[0])
                    + " at once: it keeps rows for "
                    + Durations.format(Duration.ofMillis(rules.retentionMillis()))
                    + ". Set its retention.ms to -1, or write to a new topic");
          }
          // Headers are few and short, so only a record near the limit is measured with them.
          long size = OVERHEAD_BYTES + length(record.key()) + length(record.value());
          if (size + OVERHEAD_BYTES > rules.maxMessageBytes()
              && size + headerBytes(record) > rules.maxMessageBytes()) {
            String key =
                record.key() == null ? "" : " with the key " + LosslessUtf8.decode(record.key());
            throw new TidetableException(
                "the row of "
                    + rows.times().instant(row[0])
                    + key
                    + " is "
                    + length(record.value())
                    + " bytes, past the limit of the topic "
                    + topic
                    + ": its max.message.bytes is "
                    + rules.maxMessageBytes());
          }
          row[0]++;
          out.accept(record);
        });
  }

  private static long headerBytes(ProducerRecord<byte[], byte[]> record) {
    long bytes = 0;
    for (Header header : record.headers()) {
      bytes += header.key().length() + length(header.value());
    }
    return bytes;
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
