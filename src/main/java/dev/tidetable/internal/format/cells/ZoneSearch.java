package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.format.time.LocalZone;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Finds what a file says about the zone of its rows' times. */
public final class ZoneSearch {
  private static final long SECOND = 1_000_000_000L;
  private static final Pattern PLAIN_ZONE =
      Pattern.compile("[-+]\\d\\d:\\d\\d|\\w+(/\\w+)+|(?!EAST|WEST)[A-Z]{2,3}T");

  private static final Pattern OFFSET =
      Pattern.compile("(?i)(utc|gmt) ?[-+]\\d[\\d:.]*|[-+](0\\d|1[0-4]):?(00|30|45)");
  private static final Pattern ABOUT_TIMES =
      Pattern.compile(
          "(?i)\\b(time(stamp|zone)?s?\\b(?!.?series)|(uhr)?zeit(en|stempel|angaben)?\\b)");
  private static final Pattern CLOCK = Pattern.compile("(?<![-+\\d])\\d\\d?:\\d\\d");
  private static final Pattern IN_WORDS =
      Pattern.compile(
          "(?i:\\b(utc|gmt)( ?[-+\u2212] ?\\d+([:.]\\d+)?|\\b(?!/)))|[A-Z][a-z]+(/[A-Z][\\w+-]+)+"
              + "|(Eastern|Central|Mountain|Pacific|\\w+(?= Standard| Daylight| European))"
              + "( Standard| Daylight| European)?( Summer)? [Tt]ime"
              + "|\\b(?!WEST)[A-Z]{3,4}(/[A-Z]{3,4})?\\b");

  private ZoneSearch() {}

  /**
   * The zone in a line such as "All times are in CET", or "". The zone of one moment, such as that
   * of the export, says nothing of the rows.
   */
  public static String statedIn(String line) {
    if (!ABOUT_TIMES.matcher(line).find() || CLOCK.matcher(line).find()) {
      return "";
    }
    return IN_WORDS
        .matcher(line)
        .results()
        .map(MatchResult::group)
        .filter(words -> LocalZone.namedIn(words) != null)
        .findFirst()
        .orElse("");
  }

  /**
   * The zone of the times that name none.
   *
   * @param units what stands under the name of each column, if anything does
   * @param above what the lines above the header give as a time zone, or ""
   */
  public static LocalZone find(
      Sample sample, TimeColumns times, List<String> units, String above, TextRequest request) {
    ReadOptions options = request.options();
    if (times.time() < 0) {
      return LocalZone.of(options, null);
    }
    List<String> values = sample.values(times.time());
    for (int column : new int[] {times.clock(), times.time()}) {
      String unit = column >= 0 && column < units.size() ? " " + units.get(column) : "";
      String heading = column < 0 ? "" : (sample.name(column) + unit).strip();
      LocalZone named = LocalZone.namedIn(heading);
      if (named != null) {
        LocalZone zone = LocalZone.of(options, heading);
        if (!named.allows(zone)
            && !values.isEmpty()
            && new TimeProbe(options).isLocal(values.get(0))) {
          request
              .remarks()
              .notice(
                  "times are read in --zone "
                      + options.zone()
                      + ", not as "
                      + Grid.quoted(heading)
                      + " says");
        }
        return zone;
      }
    }
    boolean onlyDates =
        times.clock() < 0 && values.stream().allMatch(cell -> cell.indexOf(':') < 0);
    if (LocalZone.isGiven(options) || onlyDates) {
      return LocalZone.of(options, null);
    }
    for (int column : sample.where(i -> hasZones(sample, i)).toArray()) {
      for (String cell : sample.values(column).stream().distinct().toList()) {
        LocalZone zone = LocalZone.mentioned(cell, "column " + Grid.quoted(sample.name(column)));
        if (zone.rival() != null) {
          return zone;
        }
      }
    }
    TimeProbe probe = new TimeProbe(options);
    int twin =
        values.isEmpty() || !probe.isLocal(values.getFirst())
            ? -1
            : sample.first(i -> !times.includes(i) && isTwin(sample, times, i, probe));
    return twin < 0
        ? LocalZone.mentioned(above, "the top of the file")
        : LocalZone.unknown("the times are local, to judge by " + Grid.quoted(sample.name(twin)));
  }

  /** A "zone" may be part of a building, and an "offset" a sensor's. */
  private static boolean hasZones(Sample sample, int column) {
    return Names.isZone(sample.name(column))
        || (Names.hasWord(sample.name(column), "(time)?(zone|offset)|tz")
            && sample.mostly(column, OFFSET.asMatchPredicate()))
        || (sample.name(column).matches("(?i)zone|offset")
            && sample.mostly(column, PLAIN_ZONE.asMatchPredicate()));
  }

  /** Whether a column has the rows' times once more, in UTC, and they differ by an offset. */
  private static boolean isTwin(Sample sample, TimeColumns times, int column, TimeProbe probe) {
    String name = sample.name(column);
    boolean utc = Names.hasWord(name, "utc|gmt");
    if (!(utc || Names.isPlainTime(name) || Names.hasWord(name, "epoch|unix(time)?"))
        || Names.isEnd(name)
        || sample.values(column).isEmpty()) {
      return false;
    }
    String first = sample.values(column).getFirst();
    boolean clock = times.clock() >= 0 && first.matches("\\d\\d?:.*");
    if (!utc && (clock || probe.isLocal(first))) {
      return false;
    }
    List<String> dates = sample.cells(times.time());
    long[] own =
        probe.times(dates, times.clock() < 0 ? null : sample.cells(times.clock()), times.form());
    long[] theirs =
        clock
            ? probe.times(dates, sample.cells(column), ClockForm.USUAL)
            : probe.times(sample.cells(column), null, ClockForm.USUAL);
    if (own.length != theirs.length) {
      return false;
    }
    long[] offsets =
        IntStream.range(0, own.length)
            .mapToLong(row -> Math.floorMod(own[row] / SECOND - theirs[row] / SECOND, 86_400L))
            .distinct()
            .toArray();
    // There are two where summer time starts or ends.
    return offsets.length <= 2
        && LongStream.of(offsets).allMatch(offset -> offset % 900 == 0)
        && LongStream.of(offsets).anyMatch(offset -> offset != 0);
  }
}
