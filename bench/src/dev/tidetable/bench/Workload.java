package dev.tidetable.bench;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Sensors that report in turn, one event a millisecond. An event is a function of its number, so a
 * check needs no copy of the input.
 *
 * @param spread whether a key's events go to all partitions, and not just to one
 * @param extraColumns number columns beyond the usual seven
 * @param noteLength the length of a text column beyond those, if not 0
 */
record Workload(
    int events, int keys, int partitions, boolean spread, int extraColumns, int noteLength) {
  static final long START_MILLIS = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
  static final String CSV_HEADER = "timestamp,key,R,temp,hum,volt,rpm,ok,site";
  static final String KEY_PREFIX = "k";

  private static final String[] SITES = {"oslo", "lima", "perth", "nairobi", "quebec"};
  private static final DateTimeFormatter ISO_MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

  static Workload standard(int events) {
    return new Workload(events, 1000, 4, false, 0, 0);
  }

  Workload withKeys(int count) {
    return new Workload(events, count, partitions, spread, extraColumns, noteLength);
  }

  Workload withPartitions(int count) {
    return new Workload(events, keys, count, spread, extraColumns, noteLength);
  }

  Workload withKeysSpread() {
    return new Workload(events, keys, partitions, true, extraColumns, noteLength);
  }

  Workload withExtra(int columns, int note) {
    return new Workload(events, keys, partitions, spread, columns, note);
  }

  String key(int event) {
    return KEY_PREFIX + event % keys;
  }

  /** The numbers of one key's events, in time order. */
  int[] eventsOf(int key) {
    return IntStream.iterate(key, event -> event < events, event -> event + keys).toArray();
  }

  static long millis(int event) {
    return START_MILLIS + event;
  }

  static int r(int event) {
    return random(event, 0, 1000);
  }

  static double temp(int event) {
    return (1000 + random(event, 1, 2500)) / 100.0;
  }

  static double hum(int event) {
    return (2000 + random(event, 2, 7000)) / 100.0;
  }

  static double volt(int event) {
    return (3000 + random(event, 3, 1200)) / 1000.0;
  }

  static int rpm(int event) {
    return 1000 + random(event, 4, 2000);
  }

  static boolean ok(int event) {
    return random(event, 5, 20) > 0;
  }

  static String site(int event) {
    return SITES[random(event, 6, SITES.length)];
  }

  String json(int event) {
    StringBuilder json = new StringBuilder(128);
    json.append("{\"R\":").append(r(event));
    json.append(",\"temp\":").append(temp(event));
    json.append(",\"hum\":").append(hum(event));
    json.append(",\"volt\":").append(volt(event));
    json.append(",\"rpm\":").append(rpm(event));
    json.append(",\"ok\":").append(ok(event));
    json.append(",\"site\":\"").append(site(event)).append('"');
    for (int i = 0; i < extraColumns; i++) {
      json.append(",\"c").append(i).append("\":").append(random(event, 7 + i, 100_000) / 100.0);
    }
    if (noteLength > 0) {
      StringBuilder note = new StringBuilder();
      for (int word = 0; note.length() < noteLength; word++) {
        note.append(Integer.toString(random(event, -1 - word, 50_000) * 7919, 36)).append(' ');
      }
      json.append(",\"note\":\"").append(note, 0, noteLength).append('"');
    }
    return json.append('}').toString();
  }

  String csv(int event) {
    return String.join(
        ",",
        ISO_MILLIS.format(Instant.ofEpochMilli(millis(event))),
        key(event),
        String.valueOf(r(event)),
        String.valueOf(temp(event)),
        String.valueOf(hum(event)),
        String.valueOf(volt(event)),
        String.valueOf(rpm(event)),
        String.valueOf(ok(event)),
        site(event));
  }

  /** A seeded generator's first draw, which is a well-mixed hash of the seed. */
  private static int random(int event, int field, int bound) {
    return new SplittableRandom((long) field << 32 | event).nextInt(bound);
  }
}
