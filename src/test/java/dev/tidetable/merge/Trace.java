package dev.tidetable.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gives each row its group's rows so far as a hash, which any change in their order changes. */
record Trace() implements StreamFunction<Long> {
  static long next(long hash, String source, long id) {
    return (hash * 31 + source.hashCode() + id) % 1_000_000_007L;
  }

  @Override
  public Long init() {
    return 0L;
  }

  @Override
  public Result<Long> apply(Window window, Long before) {
    long[] hashes = new long[window.rowCount()];
    long hash = before;
    for (Row row : window) {
      hash = next(hash, row.getText("source"), row.getLong("id"));
      hashes[row.index()] = hash;
    }
    return Result.of(window.select("id").with("trace", LongColumn.of(hashes)), hash);
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  /** One row of an input. */
  record Event(String source, long millis, String key, long id) {}

  /** Each event's trace by its id. Those of one time go by their inputs' names, then as listed. */
  static Map<Long, Long> expected(List<Event> events) {
    Map<String, Long> hashes = new HashMap<>();
    Map<Long, Long> traces = new TreeMap<>();
    for (Event event :
        events.stream()
            .sorted(Comparator.comparingLong(Event::millis).thenComparing(Event::source))
            .toList()) {
      hashes.put(
          event.key(), next(hashes.getOrDefault(event.key(), 0L), event.source(), event.id()));
      traces.put(event.id(), hashes.get(event.key()));
    }
    return traces;
  }

  /** The same of results, of which none may be there twice. */
  static Map<Long, Long> of(Timetable results) {
    Map<Long, Long> traces = new TreeMap<>();
    for (Row row : results) {
      assertThat(traces.put(row.getLong("id"), row.getLong("trace"))).isNull();
    }
    return traces;
  }
}
