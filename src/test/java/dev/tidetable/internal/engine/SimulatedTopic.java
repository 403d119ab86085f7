package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A topic that fills as a clock moves. All times are milliseconds. */
record SimulatedTopic(List<List<Event>> partitions) {
  /** A row that reaches the broker at the moment {@code arrives}, and is committed later. */
  record Event(long time, long arrives, long commits, String group, long value) {}

  /** Rows before this are history. */
  static final long START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();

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

  /**
   * History in any order, then rows with some long gaps, each up to {@code delay} late at the
   * broker. Some are in slow transactions, and some partitions stay empty. Many times are equal,
   * unless the rows are unruly: then some are much too late or early, and none has a tie to lose.
   */
  static SimulatedTopic random(Random random, int delay, boolean unruly) {
    List<List<Event>> partitions =
        Stream.<List<Event>>generate(ArrayList::new).limit(1 + random.nextInt(5)).toList();
    int used = 1 + random.nextInt(partitions.size());
    int groups = 1 + random.nextInt(4);
    int history = random.nextInt(3) * random.nextInt(150);
    int disorder = 1 + random.nextInt(random.nextBoolean() ? 400 : 20_000);
    long time = START - 30_000;
    for (int row = 0, count = history + 1 + random.nextInt(400); row < count; row++) {
      time = row == history ? Math.max(time + 1, START) : time;
      time +=
          (unruly ? 1 : 0) + random.nextInt(row >= history && random.nextInt(50) == 0 ? 600 : 4);
      long arrives = time + random.nextInt(row < history ? disorder : delay);
      arrives += unruly && random.nextInt(20) == 0 ? random.nextInt(-2000, 2000) : 0;
      long commits = Math.max(arrives, START) + random.nextInt(1500);
      partitions
          .get(random.nextInt(used))
          .add(
              new Event(
                  time,
                  arrives,
                  random.nextInt(60) == 0 ? commits : arrives,
                  "g" + random.nextInt(groups),
                  random.nextInt(1000)));
    }
    partitions.forEach(events -> events.sort(Comparator.comparingLong(Event::arrives)));
    return new SimulatedTopic(partitions);
  }

  /** By time, then partition, then offset: a stable sort of the partitions laid end to end. */
  List<Event> inOrder() {
    return events().stream().sorted(Comparator.comparingLong(Event::time)).toList();
  }
}
