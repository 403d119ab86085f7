package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Batches;
import dev.tidetable.table.Columns;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;

/** Finds a topic's latest rows by time, which need not be its last records. */
final class LastRows {
  private static final int RECORDS_AT_ONCE = 50_000;

  private final TopicScan scan;
  private final RecordFormat format;
  private final long count;
  private final RecordDecoder decoder;
  private Batch latest = Batch.EMPTY;

  LastRows(TopicScan scan, RecordFormat format, long count) {
    this.scan = scan;
    this.format = format;
    this.count = count;
    this.decoder = new RecordDecoder(format, Columns.only());
  }

  /**
   * The rows' places. The partitions' tails give a time that they cannot be before, and the
   * broker's index says how far back a record of that time lies.
   */
  long[] find(
      Cluster cluster, Topic topic, Map<Integer, Long> beginnings, Map<Integer, Long> ends) {
    Map<Integer, Long> tails = new TreeMap<>();
    ends.forEach((partition, end) ->
        tails.put(partition, readTail(partition, beginnings.getOrDefault(partition, 0L), end)));
    long earliest = latest.size() == count && count > 0 ? latest.rows().times().bits(0) : -1;
    long millis = earliest / RecordTime.NANOS_PER_MILLI;
    // A record's timestamp is not its row's time before 1970, or in the future.
    boolean indexed =
        format.read().time() == null && earliest >= 0 && millis <= System.currentTimeMillis();
    Map<Integer, Long> firsts =
        indexed
            ? cluster.await(
                cluster.offsets(
                    topic.name(),
                    ends.keySet(),
                    OffsetSpec.forTimestamp(millis),
                    IsolationLevel.READ_COMMITTED))
            : beginnings;
    tails.forEach((partition, tail) -> {
      long first = firsts.getOrDefault(partition, -1L);
      read(partition, first < 0 ? tail : first, tail);
    });
    return latest.places();
  }

  /** Returns where it began. Commit markers and aborted records take offsets too. */
  private long readTail(int partition, long beginning, long end) {
    long from = end;
    for (long found = 0, reach = count; from > beginning && found < count; reach *= 2) {
      long to = from;
      from = Math.max(beginning, to - reach);
      found += read(partition, from, to);
    }
    return from;
  }

  /** Returns the number of records. */
  private long read(int partition, long from, long to) {
    long found = 0;
    for (long next = from; next < to; ) {
      List<ConsumerRecord<byte[], byte[]>> records =
          scan.read(
              Map.of(partition, next), Map.of(partition, to), Math.max(count, RECORDS_AT_ONCE));
      keepLatest(decoder.decode(records, Long.MAX_VALUE).batch());
      found += records.size();
      next = records.isEmpty() ? to : records.get(records.size() - 1).offset() + 1;
    }
    return found;
  }

  private void keepLatest(Batch batch) {
    Batch all = Batches.concat(List.of(latest, batch));
    int[] order = Batches.order(all);
    latest =
        all.take(Arrays.copyOfRange(order, (int) Math.max(0, order.length - count), order.length));
  }
}
