package dev.tidetable.internal.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.connector.kafka.RecordDecoder.Decoded;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/** Records as a consumer would get them, for tests that need no broker. */
final class Records {
  static final int PARTITION = 3;

  /** Noon on the first day of 2025. */
  static final long NOW = 1_735_732_800_000L;

  private Records() {}

  static ConsumerRecord<byte[], byte[]> record(long offset, long millis, byte[] key, byte[] value) {
    return record(offset, millis, key, value, new RecordHeaders());
  }

  private static ConsumerRecord<byte[], byte[]> record(
      long offset, long millis, byte[] key, byte[] value, Headers headers) {
    return new ConsumerRecord<>(
        "t",
        PARTITION,
        offset,
        millis,
        TimestampType.CREATE_TIME,
        0,
        0,
        key,
        value,
        headers,
        Optional.empty());
  }

  /** Record n has the offset n, the timestamp n ms and the key "kn". */
  static List<ConsumerRecord<byte[], byte[]>> ofBytes(List<byte[]> values) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int n = 0; n < values.size(); n++) {
      records.add(record(n, n, ("k" + n).getBytes(UTF_8), values.get(n)));
    }
    return records;
  }

  /** As {@link #ofBytes}, with single quotes for double ones. */
  static List<ConsumerRecord<byte[], byte[]>> of(String... values) {
    return ofBytes(Arrays.stream(values).map(Records::json).toList());
  }

  static byte[] json(String text) {
    return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
  }

  static Decoded decode(String... values) {
    return decode(RecordFormat.DEFAULTS, Columns.all(), of(values));
  }

  static Decoded decode(
      RecordFormat format, Columns columns, List<ConsumerRecord<byte[], byte[]>> records) {
    return new RecordDecoder(format, columns).decode(records, Long.MAX_VALUE);
  }

  static List<ProducerRecord<byte[], byte[]>> encode(RecordFormat format, Timetable rows) {
    List<ProducerRecord<byte[], byte[]>> sent = new ArrayList<>();
    new RecordEncoder(format, "t", 1, false).encode(rows, null, NOW, sent::add);
    return sent;
  }

  static List<ConsumerRecord<byte[], byte[]>> received(List<ProducerRecord<byte[], byte[]>> sent) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (ProducerRecord<byte[], byte[]> one : sent) {
      records.add(record(records.size(), one.timestamp(), one.key(), one.value(), one.headers()));
    }
    return records;
  }

  static List<Object> cells(Decoded decoded, String column) {
    return decoded.batch().rows().column(column).toList();
  }

  static List<String> reasons(Decoded decoded) {
    return decoded.rejected().stream().map(Rejected::reason).toList();
  }

  static List<Long> rejectedOffsets(Decoded decoded) {
    return decoded.rejected().stream().map(rejection -> rejection.origin().offset()).toList();
  }

  /** The events as a run reads them, with the types that it finds in the first 1,000. */
  static Decoded surveyed(Columns columns, String... values) {
    RecordFormat plain = RecordFormat.DEFAULTS;
    Schema types = RecordDecoder.infer(plain, columns, of(values));
    return decode(plain.withRead(plain.read().withSchema(types)), columns, of(values));
  }
}
