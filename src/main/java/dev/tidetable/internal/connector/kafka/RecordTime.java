package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** A row's time on a record: its timestamp, or a header where that cannot carry it. */
final class RecordTime {
  static final long NANOS_PER_MILLI = 1_000_000;

  private static final String PAST_LIMIT = " is past the limit of the years 1678 to 2261";

  private RecordTime() {}

  static byte[] toHeader(long nanos) {
    return Long.toString(nanos).getBytes(StandardCharsets.ISO_8859_1);
  }

  /** Nanoseconds since 1970. A record with no usable time is an error. */
  static long of(ConsumerRecord<byte[], byte[]> record) {
    Header header = record.headers().lastHeader(RecordFormat.TIME_HEADER);
    if (header != null && header.value() != null) {
      return fromHeader(new String(header.value(), StandardCharsets.ISO_8859_1));
    }
    long millis = record.timestamp();
    if (millis < 0) {
      throw new TidetableException("the record has no timestamp; name a time field with --time");
    }
    if (millis > TimeColumn.MAX_NANOS / NANOS_PER_MILLI) {
      throw new TidetableException("the record's timestamp " + millis + " ms" + PAST_LIMIT);
    }
    return millis * NANOS_PER_MILLI;
  }

  /**
   * The records without those from before a start time, so that nothing about them can stop a run.
   */
  static List<ConsumerRecord<byte[], byte[]>> from(
      StartAt start, RecordFormat format, List<ConsumerRecord<byte[], byte[]>> records) {
    if (!(start instanceof StartAt.Time time) || format.read().time() != null) {
      return records;
    }
    long earliest = TimeColumn.toNanos(time.earliest());
    return records.stream().filter(record -> !isBefore(record, earliest)).toList();
  }

  private static boolean isBefore(ConsumerRecord<byte[], byte[]> record, long nanos) {
    try {
      return of(record) < nanos;
    } catch (TidetableException hasNoTime) {
      return false;
    }
  }

  private static long fromHeader(String digits) {
    long nanos;
    try {
      nanos = Long.parseLong(digits);
    } catch (NumberFormatException e) {
      throw new TidetableException(describe(digits) + " is not nanoseconds since 1970", e);
    }
    if (nanos < TimeColumn.MIN_NANOS || nanos > TimeColumn.MAX_NANOS) {
      throw new TidetableException(describe(digits) + PAST_LIMIT);
    }
    return nanos;
  }

  private static String describe(String digits) {
    return "the header " + RecordFormat.TIME_HEADER + " " + Grid.quoted(digits);
  }
}
