package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.Rejections;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicScan;
import dev.tidetable.internal.format.json.RowEvents;
import dev.tidetable.internal.io.HeapShare;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.table.Timetable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a late row's event from the input again, so that it reaches the rejected topic with its
 * bytes intact. Only the columns that a function reads travel with a row, and late rows are rare.
 */
final class LateEvents implements AutoCloseable {
  private static final int READ_AHEAD = 200;

  private final Topic input;
  private final Map<Integer, NavigableMap<Long, ConsumerRecord<byte[], byte[]>>> fetched =
      new HashMap<>();
  private @Nullable Cluster cluster;
  private @Nullable TopicScan scan;

  LateEvents(Topic input) {
    this.input = input;
  }

  /** The event of a row; if the input no longer has that, the row itself. */
  Rejected eventOf(Timetable rows, int row, long place, String reason) {
    int partition = Place.partition(place);
    long offset = Place.offset(place);
    ConsumerRecord<byte[], byte[]> record =
        fetched.getOrDefault(partition, Collections.emptyNavigableMap()).get(offset);
    record = record == null ? fetch(partition, offset) : record;
    return record == null
        ? RowEvents.rejected(new Origin(input.name(), partition, offset), rows, row, null, reason)
        : Rejections.of(record, reason);
  }

  @Override
  public void close() {
    if (scan != null && cluster != null) {
      scan.close();
      cluster.close();
    }
  }

  private @Nullable ConsumerRecord<byte[], byte[]> fetch(int partition, long offset) {
    if (scan == null || cluster == null) {
      cluster = Cluster.of(input);
      scan = new TopicScan(input);
    }
    long beginning = cluster.beginnings(input.name()).getOrDefault(partition, 0L);
    if (offset < beginning) {
      return null;
    }
    // A batch comes group by group, so the next late row may lie before this one as well as after
    // it.
    long from = Math.max(offset - READ_AHEAD, beginning);
    long to =
        Math.min(
            offset + READ_AHEAD,
            cluster.ends(input.name(), IsolationLevel.READ_COMMITTED).getOrDefault(partition, 0L));
    NavigableMap<Long, ConsumerRecord<byte[], byte[]>> records =
        fetched.computeIfAbsent(partition, unused -> new TreeMap<>());
    scan.read(Map.of(partition, from), Map.of(partition, to), Long.MAX_VALUE)
        .forEach(record -> records.put(record.offset(), record));
    ConsumerRecord<byte[], byte[]> wanted = records.get(offset);
    trim();
    return wanted;
  }

  private void trim() {
    long bytes =
        fetched.values().stream()
            .flatMap(records -> records.values().stream())
            .mapToLong(record -> 200L + record.serializedValueSize())
            .sum();
    if (bytes > HeapShare.LATE_EVENTS.bytes()) {
      fetched.clear();
    }
  }
}
