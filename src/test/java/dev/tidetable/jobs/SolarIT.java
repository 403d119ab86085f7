package dev.tidetable.jobs;

import static dev.tidetable.jobs.Plain.HOUR;
import static dev.tidetable.jobs.Plain.MINUTE;
import static dev.tidetable.jobs.Plain.SECOND;
import static dev.tidetable.jobs.Plain.interpolate;
import static dev.tidetable.jobs.Plain.millis;
import static dev.tidetable.jobs.Plain.multiples;

import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Irradiance every minute and power every 15, on one grid and with their ratio. */
@Timeout(300)
class SolarIT {
  private record Reading(String site, String metric, long time, double value) {}

  private static final long START = millis("2024-06-21T05:00:00Z");
  private static final long END = START + 12 * HOUR;

  private final Random random = new Random(3);
  private final List<Reading> readings = new ArrayList<>();
  private final Expected ratios =
      new Expected("ratios", "site", "irradiance", "power", "ratio").dueBefore(END - HOUR);

  @TempDir Path dir;

  @BeforeEach
  void simulateAndExpect() {
    long outage = START + 2 * HOUR;
    for (String site : List.of("roof", "field", "barn")) {
      // Power's outage is too long to bridge, and that of irradiance is not.
      var sun = simulate(site, "irradiance", START, MINUTE, outage + HOUR, 20 * MINUTE);
      var power = simulate(site, "power", START + 7 * MINUTE, 15 * MINUTE, outage, 90 * MINUTE);
      for (long time : multiples(5 * MINUTE, sun.firstKey(), sun.lastKey())) {
        Double light = interpolate(sun, time, HOUR);
        Double made = interpolate(power, time, HOUR);
        ratios.add(site, time, light, made, made == null ? null : made / light);
      }
      outage += 150 * MINUTE;
    }
  }

  @Test
  void asTwoInputs() throws IOException {
    check(
        "power.jsonl",
        each ->
            Event.of(
                each.metric,
                each.site,
                each.time,
                "'site':'%s','%s':%s",
                each.site,
                each.metric,
                each.value));
  }

  @Test
  void inLongForm() throws IOException {
    String fields = "'site':'%s','metric':'%s','value':%s";
    check(
        "metrics.jsonl",
        each ->
            Event.of("metrics", each.site, each.time, fields, each.site, each.metric, each.value));
  }

  private void check(String input, Function<Reading, Event> form) throws IOException {
    List<Event> events = Event.inTimeOrder(readings.stream().map(form).toList());
    Job job = Job.documented(TestBroker.shared(), dir, input);
    job.assertOnFiles(events, ratios);
    job.assertLiveThroughAKill(events, ratios);
  }

  /** Some readings are a second or two late, so only some of the two kinds share their time. */
  private NavigableMap<Long, Double> simulate(
      String site, String metric, long first, long every, long awayFrom, long awayFor) {
    NavigableMap<Long, Double> values = new TreeMap<>();
    for (long due = first; due < END; due += every) {
      if (due < awayFrom || due >= awayFrom + awayFor) {
        values.put(due + random.nextInt(3) * SECOND, random.nextInt(500, 9000) / 10.0);
      }
    }
    values.forEach((time, value) -> readings.add(new Reading(site, metric, time, value)));
    return values;
  }
}
