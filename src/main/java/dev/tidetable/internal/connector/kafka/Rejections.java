package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.options.OnError;
import dev.tidetable.table.TidetableException;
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
  public List<Rejected> admit(List<Rejected> rejections) {
    if (onError == OnError.FAIL && !rejections.isEmpty()) {
      throw new TidetableException(
          rejections.get(0).describe() + "; --on-error reject sets such events aside");
    }
    return rejections;
  }

  public static Rejected of(ConsumerRecord<byte[], byte[]> record, String reason) {
    List<Rejected.Header> headers = new ArrayList<>();
    for (Header header : record.headers()) {
      headers.add(new Rejected.Header(header.key(), header.value()));
    }
    return new Rejected(
        new Origin(record.topic(), record.partition(), record.offset()),
        record.timestamp(),
        record.key(),
        record.value(),
        headers,
        reason);
  }
}
