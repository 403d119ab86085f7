package dev.tidetable.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.window.Rejected;
import dev.tidetable.options.OnError;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Events that cannot be read: whether a run may go on past them, and their form on a topic. */
public final class Rejections {
  /** Added to the output topic's name, it gives the topic of rejected events. */
  public static final String TOPIC_SUFFIX = ".rejected";

  private static final int FEWEST_TO_JUDGE = 50;
  private static final int RECENT = 2000;

  private final @Nullable OnError onError;
  private double events;
  private double rejected;

  /** With no choice made, it goes on unless most recent events are rejected. */
  public Rejections(@Nullable OnError onError) {
    this.onError = onError;
  }

  /** Those of {@code eventCount} events that were rejected, if the run may go on. */
  public List<Rejected> admit(int eventCount, List<RecordDecoder.Rejection> rejections) {
    double fading = Math.min(1, Math.max(0, RECENT - eventCount) / Math.max(1, events));
    events = events * fading + eventCount;
    rejected = rejected * fading + rejections.size();
    if (rejections.isEmpty()) {
      return List.of();
    }
    String first = of(rejections.get(0)).describe();
    if (onError == OnError.FAIL) {
      throw new TidetableException(first + "; --on-error reject sets such events aside");
    }
    if (onError == null && events >= FEWEST_TO_JUDGE && rejected > events / 2) {
      throw new TidetableException(
          "most recent events cannot be read, such as "
              + first
              + ". Mend that, or set them all aside with --on-error reject");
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
    List<ProducerRecord<byte[], byte[]>> encoded = new ArrayList<>();
    new RecordEncoder(RecordFormat.DEFAULTS.withOutTime(Timetable.TIMESTAMP), source, 1, false)
        .encode(row, null, System.currentTimeMillis(), encoded::add);
    return new Rejected(
        source,
        partition,
        offset,
        encoded.get(0).timestamp(),
        encoded.get(0).key(),
        encoded.get(0).value(),
        List.of(),
        reason);
  }

  /** The record is dated now, so that neither retention nor a wild timestamp loses it. */
  public static ProducerRecord<byte[], byte[]> toRecord(Rejected event, String topic) {
    ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, event.key(), event.value());
    event.headers().forEach(header -> record.headers().add(header.name(), header.value()));
    BiConsumer<String, Object> add =
        (name, value) ->
            record.headers().add("tidetable-" + name, value.toString().getBytes(UTF_8));
    add.accept("reason", event.reason());
    add.accept("source", event.source());
    if (event.partition() < 0) {
      add.accept("line", event.offset());
    } else {
      add.accept("partition", event.partition());
      add.accept("offset", event.offset());
      add.accept("timestamp", event.millis());
    }
    return record;
  }
}
