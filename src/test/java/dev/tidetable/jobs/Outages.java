package dev.tidetable.jobs;

import static dev.tidetable.jobs.Plain.MINUTE;
import static dev.tidetable.jobs.Plain.SECOND;
import static dev.tidetable.jobs.Plain.millis;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** An hour of seeded readings, from machines that pause, stop for good or start late. */
final class Outages {
  static final long START = millis("2024-01-01T00:00:00Z");

  /** By machine, then by time. */
  final Map<String, NavigableMap<Long, Long>> values = new TreeMap<>();

  private final Random random = new Random(6);

  Outages() {
    runs("steady", 0, 60);
    runs("paused", 0, 12);
    runs("paused", 47, 60);
    runs("stopped", 0, 8);
    runs("late", 25, 38);
    runs("fitful", 0, 18);
    runs("fitful", 29, 33);
    runs("fitful", 42, 58);
  }

  long newest() {
    return values.values().stream().mapToLong(NavigableMap::lastKey).max().orElseThrow();
  }

  private void runs(String machine, int fromMinute, int toMinute) {
    NavigableMap<Long, Long> own = values.computeIfAbsent(machine, _ -> new TreeMap<>());
    long time = START + fromMinute * MINUTE + values.size();
    for (; time < START + toMinute * MINUTE; time += random.nextInt(1, 20) * SECOND) {
      own.put(time, random.nextLong(100));
    }
  }
}
