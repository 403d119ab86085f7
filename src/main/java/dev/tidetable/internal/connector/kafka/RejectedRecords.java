package dev.tidetable.internal.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.text.Amounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The record for what was set aside. Its topic must take it, or one event would stop a run. */
public final class RejectedRecords {
  private static final String PREFIX = "tidetable-";

  /** The share of the room that the reason, the key and the headers each have for certain. */
  private static final int SHARE = 4;

  private RejectedRecords() {}

  /**
   * The event whole, or as much of it as fits. The record is dated now, so that neither retention
   * nor a wild timestamp loses it.
   */
  public static ProducerRecord<byte[], byte[]> of(Rejected event, String topic, TopicRules rules) {
    byte[] key =
        event.key() == null && rules.compacted()
            ? event.origin().toString().getBytes(UTF_8)
            : event.key();
    ProducerRecord<byte[], byte[]> whole =
        record(topic, key, event.value(), event.headers(), notes(event, event.reason()));
    return RecordSizes.of(whole) <= rules.room() ? whole : cut(event, key, topic, rules.room());
  }

  private static ProducerRecord<byte[], byte[]> cut(
      Rejected event, byte @Nullable [] key, String topic, int room) {
    long keyBytes = RecordSizes.of(key);
    long valueBytes = RecordSizes.of(event.value());
    long size = RecordSizes.of(event.key()) + valueBytes + sizeOf(event.headers());
    // A character has up to three bytes.
    int reasonLength = Math.min(event.reason().length(), Math.max(0, room / SHARE / 3));
    List<Rejected.Header> notes =
        notes(
            event,
            event.reason().substring(0, reasonLength)
                + "; cut from "
                + Amounts.of(size, "byte")
                + " to fit this topic");
    notes.add(note("cut", size));
    long left = Math.max(0, room - sizeOf(notes));
    long share = left / SHARE;

    List<Rejected.Header> headers = new ArrayList<>();
    long forHeaders = Math.max(share, left - keyBytes - valueBytes);
    for (Rejected.Header header : event.headers()) {
      long bytes = RecordSizes.ofHeader(header.name(), header.value());
      if (bytes <= forHeaders) {
        headers.add(header);
        forHeaders -= bytes;
        left -= bytes;
      }
    }
    byte[] keptKey = first(key, Math.max(share, left - valueBytes));
    return record(
        topic, keptKey, first(event.value(), left - RecordSizes.of(keptKey)), headers, notes);
  }

  private static List<Rejected.Header> notes(Rejected event, String reason) {
    List<Rejected.Header> notes =
        new ArrayList<>(List.of(note("reason", reason), note("source", event.origin().name())));
    if (event.origin().isRecord()) {
      notes.add(note("partition", event.origin().partition()));
      notes.add(note("offset", event.origin().offset()));
      notes.add(note("timestamp", event.millis()));
    } else if (event.origin().isLine()) {
      notes.add(note("line", event.origin().offset()));
    }
    return notes;
  }

  private static Rejected.Header note(String name, Object value) {
    return new Rejected.Header(PREFIX + name, value.toString().getBytes(UTF_8));
  }

  private static ProducerRecord<byte[], byte[]> record(
      String topic,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Rejected.Header> own,
      List<Rejected.Header> notes) {
    ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, key, value);
    own.forEach(header -> record.headers().add(header.name(), header.value()));
    notes.forEach(header -> record.headers().add(header.name(), header.value()));
    return record;
  }

  private static long sizeOf(List<Rejected.Header> headers) {
    return headers.stream()
        .mapToLong(header -> RecordSizes.ofHeader(header.name(), header.value()))
        .sum();
  }

  private static byte @Nullable [] first(byte @Nullable [] bytes, long most) {
    return bytes == null || bytes.length <= most ? bytes : Arrays.copyOf(bytes, (int) most);
  }
}
