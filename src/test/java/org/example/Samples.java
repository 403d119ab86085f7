package org.example;

import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Tables for the library's tests, and their sums by a plain loop. */
public final class Samples {
  public static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

  private Samples() {}

  /** Rows {@code from} up to {@code to}, a second apart: x is the row's number, in three keys. */
  public static Timetable numbered(int from, int to) {
    return Timetable.builder()
        .every(Duration.ofSeconds(1), START.plusSeconds(from))
        .longs("x", LongStream.range(from, to).toArray())
        .text("key", IntStream.range(from, to).mapToObj(i -> "k" + i % 3).toArray(String[]::new))
        .build();
  }

  /** The running sum of x for each key, in the rows' order. */
  public static Timetable sumsByKey(Timetable rows) {
    Map<String, Long> totals = new HashMap<>();
    long[] sums = new long[rows.rowCount()];
    for (Row row : rows) {
      sums[row.index()] = totals.merge(row.getText("key"), row.getLong("x"), Long::sum);
    }
    return rows.withOnly("sum", LongColumn.of(sums));
  }

  /** All that a stream has now, in time order, with these columns. */
  public static Timetable all(EventStream stream, String... columns) {
    try (stream) {
      if (stream instanceof KafkaStream topic) {
        topic.timeout(Duration.ZERO);
      }
      return stream.rows(1_000_000).readTimetable().sortByTime().select(columns);
    }
  }
}
