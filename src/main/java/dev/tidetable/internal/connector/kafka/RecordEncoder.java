package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.format.scalar.ScalarWriter;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.EventFormat;
import dev.tidetable.options.KafkaType;
import dev.tidetable.table.Column;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Turns rows into Kafka records. An instance serves one thread. */
public final class RecordEncoder {
  /** Hears what became of each row. */
  interface Receiver {
    void encoded(int row, ProducerRecord<byte[], byte[]> record);

    void unfit(int row, String reason);
  }

  private final String topic;
  private final int partitionCount;
  private final boolean logAppendTime;
  private final KafkaType keyType;
  private final EventFormat.Encoder values;

  // Rows come in runs of one key, which share its bytes and its partition.
  private @Nullable Object key;
  private byte @Nullable [] keyBytes;
  private Integer partition = 0;

  /** {@code logAppendTime} says that the topic replaces timestamps with the broker's clock. */
  public RecordEncoder(
      RecordFormat format, String topic, int partitionCount, boolean logAppendTime) {

    this.topic = topic;
    this.partitionCount = partitionCount;
    this.logAppendTime = logAppendTime;
    this.keyType = Objects.requireNonNullElse(format.keyType(), KafkaType.STRING);
    this.values = format.values().encoder(format.read().zone(), format.outTime());
  }

  /**
   * Passes a record for each row to {@code out}, in order. Each has the partition that Kafka's
   * default partitioner gives its key; with no key it has partition 0, so that its order holds.
   *
   * @param fallbackKey the key of rows whose own is absent, missing or ""
   * @param nowMillis the timestamp of rows from before 1970 or after now, which a broker refuses
   */
  public void encode(
      Timetable rows,
      @Nullable String fallbackKey,
      long nowMillis,
      Consumer<ProducerRecord<byte[], byte[]>> out) {
    encode(
        rows,
        fallbackKey,
        nowMillis,
        new Receiver() {
          @Override
          public void encoded(int row, ProducerRecord<byte[], byte[]> record) {
            out.accept(record);
          }

          @Override
          public void unfit(int row, String reason) {
            throw new TidetableException(reason);
          }
        });
  }

  /** As above, but only a fault of the columns, which all rows share, is thrown. */
  void encode(Timetable rows, @Nullable String fallbackKey, long nowMillis, Receiver out) {
    if (rows.isEmpty()) {
      return;
    }
    int keyPosition = rows.schema().indexOf(Timetable.KEY);
    Column keys = keyPosition < 0 ? null : rows.column(keyPosition);
    EventFormat.Bodies bodies = values.bind(rows);
    TimeColumn times = rows.times();
    for (int row = 0; row < times.size(); row++) {
      long nanos = times.bits(row);
      byte[] value;
      try {
        useKey(keyOf(keys == null ? null : keys.get(row), fallbackKey));
        value = bodies.of(row);
        if (value != null && value.length > EventBytes.MAX_BYTES) {
          throw new TidetableException(
              "an event of " + value.length + " bytes is past the limit of 16 MB");
        }
      } catch (TidetableException e) {
        out.unfit(row, "the row at " + TimeColumn.toInstant(nanos) + ": " + e.getMessage());
        continue;
      }
      out.encoded(row, record(nanos, nowMillis, value));
    }
  }

  static @Nullable Object keyOf(@Nullable Object own, @Nullable String fallbackKey) {
    return own == null || "".equals(own) ? fallbackKey : own;
  }

  private ProducerRecord<byte[], byte[]> record(
      long nanos, long nowMillis, byte @Nullable [] value) {
    long millis = nanos / RecordTime.NANOS_PER_MILLI;
    long stamp = nanos < 0 || millis > nowMillis ? nowMillis : millis;
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(topic, partition, stamp, keyBytes, value);
    if (logAppendTime || stamp * RecordTime.NANOS_PER_MILLI != nanos) {
      record.headers().add(RecordFormat.TIME_HEADER, RecordTime.toHeader(nanos));
    }
    return record;
  }

  private void useKey(@Nullable Object next) {
    if (!Objects.equals(next, key)) {
      keyBytes = next == null ? null : ScalarWriter.write(next, keyType, Timetable.KEY);
      partition = keyBytes == null ? 0 : Utils.toPositive(Utils.murmur2(keyBytes)) % partitionCount;
      key = next;
    }
  }
}
