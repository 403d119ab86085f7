package dev.tidetable.internal.kafka;

import dev.tidetable.internal.format.ByteSink;
import dev.tidetable.internal.format.json.JsonEncoder;
import dev.tidetable.internal.window.Rejected;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.OnError;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Events that cannot be read: whether a run may go on past them, and what is kept of them. */
public final class Rejections {
  /** Added to the output topic's name, it gives the topic of rejected events. */
  public static final String TOPIC_SUFFIX = ".rejected";

  private final @Nullable OnError onError;

  /** With no choice made, it goes on. */
  public Rejections(@Nullable OnError onError) {
    this.onError = onError;
  }

  /**
   * The events that were rejected, if the run may go on. No share of them stops it, since it would
   * meet the same events at every start.
   */
  public List<Rejected> admit(List<RecordDecoder.Rejection> rejections) {
    if (rejections.isEmpty()) {
      return List.of();
    }
    if (onError == OnError.FAIL) {
      throw new TidetableException(
          of(rejections.get(0)).describe() + "; --on-error reject sets such events aside");
    }
    return rejections.stream().map(Rejections::of).toList();
  }

  static Rejected of(RecordDecoder.Rejection rejection) {
    return of(rejection.record(), rejection.reason());
  }

  public static Rejected of(ConsumerRecord<byte[], byte[]> record, String reason) {
    List<Rejected.Header> headers = new ArrayList<>();
    for (Header header : record.headers()) {
      headers.add(new Rejected.Header(header.key(), header.value()));
    }
    return new Rejected(
        record.topic(),
        record.partition(),
        record.offset(),
        record.timestamp(),
        record.key(),
        record.value(),
        headers,
        reason);
  }

  /** One row as an event, with its time in the body, for when its own bytes are not at hand. */
  public static Rejected ofRow(
      String source, int partition, long offset, Timetable row, String reason) {
    return ofRow(source, partition, offset, row, null, reason);
  }

  /** A result that the topic {@code output} cannot take. It has neither partition nor offset. */
  static Rejected ofResult(
      String output, Timetable row, @Nullable String fallbackKey, String reason) {
    return ofRow(output, -1, -1, row, fallbackKey, reason);
  }

  private static Rejected ofRow(
      String source,
      int partition,
      long offset,
      Timetable row,
      @Nullable String fallbackKey,
      String reason) {
    ByteSink body = new ByteSink();
    JsonEncoder.forRecord(ZoneOffset.UTC, Timetable.TIMESTAMP).encode(row, 0, body);
    Object own = row.schema().has(Timetable.KEY) ? row.column(Timetable.KEY).get(0) : null;
    Object key = RecordEncoder.keyOf(own, fallbackKey);
    return new Rejected(
        source,
        partition,
        offset,
        row.times().instant(0).toEpochMilli(),
        key == null ? null : ScalarWriter.write(key, KafkaType.STRING, Timetable.KEY),
        body.toByteArray(),
        List.of(),
        reason);
  }
}
