package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.format.json.RowEvents;
import dev.tidetable.internal.io.LosslessUtf8;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Encodes rows for a topic, and refuses by name any that the topic would not take or not keep. */
public final class RowSender {
  /** More than the one header that a row can have. */
  private static final int HEADER_BYTES = 64;

  /** A record ages on its way, and the broker's clock may be ahead. */
  private static final long TRAVEL_MILLIS = 60_000;

  private final String topic;
  private final TopicRules rules;
  private final int room;
  private final long maxAgeMillis;
  private final RecordEncoder encoder;
  private final Consumer<ProducerRecord<byte[], byte[]>> out;

  public RowSender(
      String topic,
      TopicRules rules,
      RecordFormat format,
      Consumer<ProducerRecord<byte[], byte[]>> out) {
    this.topic = topic;
    this.rules = rules;
    this.room = rules.room();
    this.maxAgeMillis = rules.maxAgeMillis() - Math.min(TRAVEL_MILLIS, rules.maxAgeMillis() / 10);
    this.encoder = new RecordEncoder(format, topic, rules.partitions(), rules.logAppendTime());
    this.out = out;
  }

  /** Sends the rows in order, with {@code fallbackKey} for those that have no key. */
  public void send(Timetable rows, @Nullable String fallbackKey) {
    send(
        rows,
        fallbackKey,
        refused -> {
          throw new TidetableException(refused.reason());
        });
  }

  /** As above, but it goes on after a row that is refused. */
  public void send(Timetable rows, @Nullable String fallbackKey, Consumer<Rejected> refused) {
    long now = System.currentTimeMillis();
    encoder.encode(
        rows,
        fallbackKey,
        now,
        new RecordEncoder.Receiver() {
          @Override
          public void encoded(int row, ProducerRecord<byte[], byte[]> record) {
            String reason = whyRefused(record, now, rows, row);
            if (reason == null) {
              out.accept(record);
            } else {
              unfit(row, reason);
            }
          }

          @Override
          public void unfit(int row, String reason) {
            refused.accept(
                RowEvents.rejected(Origin.resultFor(topic), rows, row, fallbackKey, reason));
          }
        });
  }

  /** Sends what was set aside, or as much of it as the topic takes. */
  public void send(Rejected event) {
    out.accept(RejectedRecords.of(event, topic, rules));
  }

  private @Nullable String whyRefused(
      ProducerRecord<byte[], byte[]> record, long now, Timetable rows, int row) {
    long age = now - record.timestamp();
    if (rules.retentionMillis() >= 0 && age > rules.retentionMillis()) {
      return "the topic %s would delete %s at once: it keeps rows for %s. Set its retention.ms to -1, or write to a new topic"
          .formatted(topic, name(rows, row), spelt(rules.retentionMillis()));
    }
    if (age > maxAgeMillis) {
      return "the topic %s would refuse %s: it takes timestamps up to %s old. Raise its message.timestamp.before.max.ms"
          .formatted(topic, name(rows, row), spelt(rules.maxAgeMillis()));
    }
    if (record.key() == null && rules.compacted()) {
      return "%s has no key, and the topic %s is compacted, so it needs one. Give the rows a column \"key\", or a group"
          .formatted(name(rows, row), topic);
    }
    // Only a record near the limit is measured with its header.
    if (RecordSizes.of(record.key()) + RecordSizes.of(record.value()) + HEADER_BYTES > room
        && RecordSizes.of(record) > room) {
      return "%s%s is %s bytes, past the limit of the topic %s: its max.message.bytes is %s"
          .formatted(
              name(rows, row),
              record.key() == null
                  ? ""
                  : " with the key " + Grid.quoted(LosslessUtf8.decode(record.key())),
              RecordSizes.of(record),
              topic,
              rules.maxMessageBytes());
    }
    return null;
  }

  private static String name(Timetable rows, int row) {
    return "the row of " + rows.times().instant(row);
  }

  private static String spelt(long millis) {
    return Durations.format(Duration.ofMillis(millis));
  }
}
