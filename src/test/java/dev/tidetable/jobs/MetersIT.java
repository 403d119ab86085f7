package dev.tidetable.jobs;

import static dev.tidetable.jobs.Plain.DAY;
import static dev.tidetable.jobs.Plain.HOUR;
import static dev.tidetable.jobs.Plain.MINUTE;
import static dev.tidetable.jobs.Plain.SECOND;
import static dev.tidetable.jobs.Plain.interpolate;
import static dev.tidetable.jobs.Plain.millis;
import static dev.tidetable.jobs.Plain.multiples;
import static dev.tidetable.jobs.Plain.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Use by quarter hour, day and month, from counters that reset, repeat and drop out. */
@Timeout(300)
class MetersIT {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final long START = millis("2024-10-24T05:03:00Z");
  private static final long END = millis("2025-04-03T10:00:00Z");
  private static final long QUARTER = 15 * MINUTE;

  private final Random random = new Random(1);
  private final NavigableMap<Long, List<Event>> byArrival = new TreeMap<>();
  private final Expected quarters = new Expected("quarters", "meter", "kwh").dueBefore(END - HOUR);
  private final Expected days =
      new Expected("days", "meter", "kwh", "quarters").dueBefore(END - DAY);
  private final Expected months =
      new Expected("months", "meter", "kwh_sum", "quarters_sum").dueBefore(END - 5 * DAY);

  @Test
  void onAFileAndLiveThroughAKill(@TempDir Path dir) throws IOException {
    // Away for over --close-after across a month's end, at the kill, and as the clocks go forward.
    expect("m1", simulate("m1", millis("2024-11-25T11:00:00Z"), 9 * DAY));
    expect("m2", simulate("m2", millis("2024-12-10T00:00:00Z"), 70 * DAY));
    expect("m3", simulate("m3", millis("2025-03-29T22:00:00Z"), 7 * HOUR));
    assertThat(days.column("quarters")).contains(0, 92, 96, 100);
    List<Event> events = byArrival.values().stream().flatMap(List::stream).toList();

    Job job = Job.documented(TestBroker.shared(), dir, "meters.jsonl");
    job.assertOnFiles(events, quarters, days, months);
    job.assertLiveThroughAKill(events, quarters, days, months);
  }

  /** Sends a meter's readings, and returns what had really been used by each good one. */
  private NavigableMap<Long, Double> simulate(String meter, long awayFrom, long awayFor) {
    NavigableMap<Long, Double> used = new TreeMap<>();
    long total = 0;
    long shown = 5_000_000;
    for (long time = START; time < END; time += random.nextInt(600, 2400) * SECOND) {
      long wattHours = random.nextInt(1, 900);
      total += wattHours;
      shown += wattHours;
      if (time >= awayFrom && time < awayFrom + awayFor) {
        continue;
      }
      int chance = used.isEmpty() || time > END - DAY ? 999 : random.nextInt(1000);
      if (chance < 5) {
        send(time, reading(meter, time, 0));
        continue;
      }
      // It is reset just after its last good reading, so that no use is lost.
      if (chance < 8 && shown > 100_000) {
        shown = total - Math.round(used.lastEntry().getValue() * 1000);
      }
      used.put(time, total / 1000.0);
      send(time, reading(meter, time, shown));
      if (chance % 20 == 10) {
        send(time + random.nextInt(50) * MINUTE, reading(meter, time, shown));
      }
    }
    return used;
  }

  private static Event reading(String meter, long time, long wattHours) {
    return Event.of("meters", meter, time, "'meter':'%s','kwh':%.3f", meter, wattHours / 1000.0);
  }

  private void send(long arrival, Event event) {
    byArrival.computeIfAbsent(arrival, _ -> new ArrayList<>()).add(event);
  }

  private void expect(String meter, NavigableMap<Long, Double> used) {
    Map<LocalDate, List<Double>> byDay = new TreeMap<>();
    Map<LocalDate, List<Double>> byMonth = new TreeMap<>();
    Double before = null;
    for (long end : multiples(QUARTER, used.firstKey(), used.lastKey())) {
      LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(end - QUARTER), BERLIN);
      List<Double> ofDay = byDay.computeIfAbsent(day, _ -> new ArrayList<>());
      List<Double> ofMonth = byMonth.computeIfAbsent(day.withDayOfMonth(1), _ -> new ArrayList<>());
      Double total = interpolate(used, end, 2 * HOUR);
      Double kwh = total == null || before == null ? null : total - before;
      quarters.add(meter, end, kwh);
      if (kwh != null) {
        ofDay.add(kwh);
        ofMonth.add(kwh);
      }
      before = total == null ? before : total;
    }
    byDay.forEach((day, kwh) -> days.add(meter, midnight(day), sum(kwh), kwh.size()));
    byMonth.forEach((first, kwh) -> months.add(meter, midnight(first), sum(kwh), kwh.size()));
  }

  private static long midnight(LocalDate day) {
    return day.atStartOfDay(BERLIN).toInstant().toEpochMilli();
  }
}
