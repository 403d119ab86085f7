package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TimeColumn;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;

/**
 * Looks behind an open transaction, for nothing but the rows' times. They can be earlier than any
 * that their partition shows, as when history is being loaded.
 */
final class HiddenRows implements AutoCloseable {
  private final FeedRequest request;
  private final RecordDecoder decoder;
  private final TopicScan scan;

  HiddenRows(Topic topic, RecordFormat format, FeedRequest request) {
    this.request = request;
    this.decoder = new RecordDecoder(format, Columns.only());
    this.scan = new TopicScan(topic, IsolationLevel.READ_UNCOMMITTED);
  }

  /** A time that all rows between two offsets of a partition are later than. */
  long laterThan(int partition, long from, long to) {
    long bound = Watermarks.ALL - 1;
    for (long next = from; next < to; ) {
      List<ConsumerRecord<byte[], byte[]>> records =
          scan.read(Map.of(partition, next), Map.of(partition, to), 10L * TopicScan.SAMPLE_SIZE);
      TimeColumn times =
          request.deliver(decoder.decode(records, Long.MAX_VALUE).batch()).rows().times();
      for (int row = 0; row < times.size(); row++) {
        bound = Math.min(bound, times.bits(row) - 1);
      }
      next = records.isEmpty() ? to : records.getLast().offset() + 1;
    }
    return bound;
  }

  @Override
  public void close() {
    scan.close();
  }
}
