package dev.tidetable.internal.kafka;

import dev.tidetable.internal.format.Batch;
import dev.tidetable.internal.sort.StableOrder;
import dev.tidetable.table.Columns;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;

/** Finds a topic's latest rows by time, which need not be its last records. */
final class LastRows {
  private static final int RECORDS_AT_ONCE = 50_000;

  private final TopicScan scan;
  private final RecordFormat format;
  private final long count;
  private long[] times = {};
  private long[] places = {};

  LastRows(TopicScan scan, RecordFormat format, long count) {
    this.scan = scan;
    this.format = format;
    this.count = count;
  }

  /**
   * The rows' places. The partitions' tails give a time that they cannot be before, and the
   * broker's index says how far back a record of that time lies.
   */
  long[] find(
      Cluster cluster, Topic topic, Map<Integer, Long> beginnings, Map<Integer, Long> ends) {
    Map<Integer, Long> tails = new TreeMap<>();
    ends.forEach(
        (partition, end) ->
            tails.put(partition, readTail(partition, beginnings.getOrDefault(partition, 0L), end)));
    // A record's timestamp is not its row's time before 1970, or in the future.
    boolean indexed =
        format.read().time() == null
            && times.length == count
            && times[0] >= 0
            && times[0] / RecordTime.NANOS_PER_MILLI <= System.currentTimeMillis();
    Map<Integer, Long> firsts =
        indexed
            ? cluster.await(
                cluster.offsets(
                    topic.name(),
                    ends.keySet(),
                    OffsetSpec.forTimestamp(times[0] / RecordTime.NANOS_PER_MILLI),
                    IsolationLevel.READ_COMMITTED))
            : beginnings;
    tails.forEach(
        (partition, tail) -> {
          long first = firsts.getOrDefault(partition, -1L);
          read(partition, first < 0 ? tail : first, tail);
        });
    return places;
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
      keepLatest(new RecordDecoder(format, Columns.only()).decode(records, Long.MAX_VALUE).batch());
      found += records.size();
      next = records.isEmpty() ? to : records.get(records.size() - 1).offset() + 1;
    }
    return found;
  }

  private void keepLatest(Batch batch) {
    long[] allTimes =
        LongStream.concat(
                Arrays.stream(times),
                IntStream.range(0, batch.size()).mapToLong(batch.rows().times()::bits))
            .toArray();
    long[] allPlaces =
        LongStream.concat(Arrays.stream(places), Arrays.stream(batch.places())).toArray();
    int[] latest =
        Arrays.stream(StableOrder.of(allTimes, allPlaces))
            .skip(Math.max(0, allTimes.length - count))
            .toArray();
    times = Arrays.stream(latest).mapToLong(row -> allTimes[row]).toArray();
    places = Arrays.stream(latest).mapToLong(row -> allPlaces[row]).toArray();
  }
}
