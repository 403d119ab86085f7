package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.List;

/** A topic that fills as a clock moves. All times are milliseconds. */
record SimulatedTopic(List<List<Event>> partitions) {
  /** A row that reaches the broker at the moment {@code arrives}, and is committed later. */
  record Event(long time, long arrives, long commits, String group, long value) {}

  static long place(int partition, long offset) {
    return ((long) partition << 32) + offset;
  }

  List<Event> events() {
    return partitions.stream().flatMap(List::stream).toList();
  }

  Event at(long place) {
    return partitions.get((int) (place >> 32)).get((int) place);
  }

  int writtenEnd(int partition, long now) {
    return (int)
        partitions.get(partition).stream().takeWhile(event -> event.arrives() <= now).count();
  }

  int committedEnd(int partition, long now) {
    return (int)
        partitions.get(partition).stream().takeWhile(event -> event.commits() <= now).count();
  }

  Batch read(int partition, int from, int to) {
    List<Event> events = partitions.get(partition).subList(from, to);
    return Batch.numbered(
        Timetable.builder()
            .times(events.stream().map(event -> Instant.ofEpochMilli(event.time())).toList())
            .longs("value", events.stream().mapToLong(Event::value).toArray())
            .text("group", events.stream().map(Event::group).toArray(String[]::new))
            .build(),
        place(partition, from));
  }
}
