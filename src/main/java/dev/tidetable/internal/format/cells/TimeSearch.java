package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.Steps;
import dev.tidetable.internal.format.TimeParser;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows' times in a file. Where two choices fit, it takes the one that leaves the rows in
 * order with steady steps, and otherwise stops and names the option.
 */
public final class TimeSearch {
  private static final long DAY = 86_400_000_000_000L;
  private static final Pattern CLOCK = Pattern.compile("\\d\\d?:\\d\\d.*");

  private final Sample sample;
  private final TimeProbe probe;
  private final CountedTimes counted;

  private TimeSearch(Sample sample, ReadOptions options) {
    this.sample = sample;
    this.probe = new TimeProbe(options);
    this.counted = new CountedTimes(sample, options);
  }

  /** The columns that {@code --time} names, or else those that have the rows' times. */
  public static TimeColumns find(Sample sample, ReadOptions options) {
    TimeSearch search = new TimeSearch(sample, options);
    String wanted = options.time();
    return wanted == null ? search.choose() : search.given(wanted);
  }

  private TimeColumns given(String wanted) {
    int comma = wanted.indexOf(',');
    if (comma >= 0 && Names.find(sample.names(), wanted).isEmpty()) {
      // A name may have a comma of its own, as "Time, GMT-07:00" has.
      for (int at = comma; at >= 0; at = wanted.indexOf(',', at + 1)) {
        comma = Names.find(sample.names(), wanted.substring(0, at)).isEmpty() ? comma : at;
      }
      return reading(named(wanted.substring(0, comma)), named(wanted.substring(comma + 1)));
    }
    int time = named(wanted);
    if (isClock(time)) {
      int date = sample.first(i -> sample.mostly(i, probe::looksLikeTime) && hasDates(i));
      return date < 0 ? reading(time, -1) : reading(date, time);
    }
    counted.refuseDoubtful(time);
    return reading(time, hasDates(time) ? namedClock(time) : -1);
  }

  private int named(String wanted) {
    List<Integer> found = Names.find(sample.names(), wanted);
    if (found.size() != 1) {
      throw new TidetableException(
          "--time: "
              + (found.isEmpty()
                  ? Spelling.unknown("column", wanted, sample.names())
                  : "more than one column is named " + Grid.quoted(wanted)));
    }
    return found.get(0);
  }

  private TimeColumns choose() {
    int first = firstOfTimes();
    TimeColumns times = withClock(first);
    // Tidetable's own files have the rows' times there, whatever else they hold.
    if (first > 0 || !sample.name(first).equals(Timetable.TIMESTAMP)) {
      times = amongRivals(times);
    }
    counted.refuseDoubtful(times.time());
    return times.clock() < 0 && hasDates(times.time()) ? withAnyClock(times) : times;
  }

  private int firstOfTimes() {
    int time = sample.first(this::hasTimes);
    time = time >= 0 ? time : sample.first(i -> sample.mostly(i, probe::looksLikeTime));
    if (time < 0) {
      // Where most rows are bad, it is they that need naming.
      time =
          sample.first(i ->
              sample.name(i).equals(Timetable.TIMESTAMP)
                  && sample.values(i).stream().anyMatch(probe::looksLikeTime));
    }
    int likely = sample.first(i -> Names.suggestsTime(sample.name(i)));
    if (time < 0 && sample.first(i -> !sample.values(i).isEmpty()) < 0) {
      time = likely;
    }
    if (time < 0) {
      throw noTimes(likely);
    }
    return time;
  }

  private boolean hasTimes(int column) {
    // InfluxDB puts the range of the query before the time of each point.
    boolean range =
        Set.of("_start", "_stop").contains(sample.name(column)) && sample.names().contains("_time");
    return !range && (sample.mostly(column, probe::isTimeInSomeZone) || counted.fill(column));
  }

  /**
   * The first column of times gives way if it puts rows together that a later one tells apart, as
   * the time of an export or the start of a billing period does.
   */
  private TimeColumns amongRivals(TimeColumns first) {
    long[] own = times(first);
    long[] distinct = distinct(own);
    if (distinct.length == own.length && own.length > 1) {
      return first;
    }
    boolean plain = first.clock() >= 0 || Names.isPlainTime(sample.name(first.time()));
    TimeColumns doubted = null;
    for (int column : sample.where(i -> i > first.time() && hasTimes(i)).toArray()) {
      TimeColumns rival = withClock(column);
      long[] theirs = times(rival);
      long[] steps = distinct(theirs);
      boolean betterNamed = !plain && Names.isPlainTime(sample.name(column));
      boolean finer = steps.length > distinct.length;
      if ((finer || betterNamed) && !plain && areDatesOf(own, theirs)) {
        return rival;
      }
      if (finer && !plain && (betterNamed || Steps.areSteady(steps))) {
        return rival;
      }
      boolean likely =
          plain
              ? Steps.areSteady(steps)
              : Steps.inOrder(steps) || !Names.suggestsTime(sample.name(first.time()));
      doubted = doubted == null && finer && distinct.length == 1 && likely ? rival : doubted;
    }
    if (doubted != null) {
      throw eitherOf(
          Grid.quoted(sample.name(first.time())) + " is the same in all the first rows",
          doubted,
          first);
    }
    return first;
  }

  private static boolean areDatesOf(long[] dates, long[] times) {
    return dates.length == times.length
        && IntStream.range(0, dates.length)
            .allMatch(
                row -> dates[row] % DAY == 0 && Math.abs(times[row] - dates[row] - DAY / 2) <= DAY);
  }

  /** With the column whose name says that it has the time of day, if these are dates. */
  private TimeColumns withClock(int column) {
    if (!hasDates(column)) {
      return reading(column, -1);
    }
    int named = namedClock(column);
    int start = sample.first(i -> Names.isStart(sample.name(i)) && isClock(i));
    if (start < 0 || named < 0 || named <= start) {
      return reading(column, named < 0 ? start : named);
    }
    // After a start, "time" may be how long it took.
    List<TimeColumns> steady =
        new ArrayList<>(List.of(reading(column, start), reading(column, named)));
    steady.removeIf(reading -> !Steps.areSteady(distinct(times(reading))));
    if (steady.isEmpty()) {
      throw eitherOf(
          "two columns have a time of day", reading(column, start), reading(column, named));
    }
    return steady.get(0);
  }

  private int namedClock(int dates) {
    return sample.first(i -> Names.isClockOf(sample.name(i), sample.name(dates)) && isClock(i));
  }

  /** Rows of one date that differ in a clock reading are not all at midnight. */
  private TimeColumns withAnyClock(TimeColumns dates) {
    int days = distinct(times(dates)).length;
    TimeColumns doubted = null;
    for (int column : sample.where(i -> isClock(i) || hasHours(i)).toArray()) {
      TimeColumns joined = reading(dates.time(), column);
      long[] steps = distinct(times(joined));
      // Hours may count from 1, and may have their minutes in another column.
      if (steps.length > days && isClock(column) && Steps.areSteady(steps)) {
        return joined;
      }
      doubted = doubted == null && steps.length > days ? joined : doubted;
    }
    if (doubted != null) {
      throw eitherOf(
          "rows of one date differ in " + Grid.quoted(sample.name(doubted.clock())),
          doubted,
          dates);
    }
    return dates;
  }

  private boolean hasDates(int column) {
    // With a pattern for date and clock, the dates alone may not be readable.
    boolean bare =
        !sample.mostly(column, cell -> cell.indexOf(':') >= 0 || counted.isEpoch(cell))
            && sample.mostly(column, cell -> probe.isDateOnly(cell) || !probe.isTime(cell));
    // Spreadsheets and databases write a date with a time of 00:00.
    return bare
        || (!sample.name(column).equals(Timetable.TIMESTAMP)
            && !sample.values(column).isEmpty()
            && sample.values(column).stream().allMatch(RowTimeReader::endsInMidnight));
  }

  private boolean isClock(int column) {
    return sample.mostly(column, CLOCK.asMatchPredicate());
  }

  private boolean hasHours(int column) {
    return Names.isHour(sample.name(column))
        && sample.mostly(column, cell -> cell.matches("\\d{1,6}"));
  }

  private TimeColumns reading(int time, int clock) {
    return new TimeColumns(
        time,
        clock,
        clock < 0
            ? ClockForm.ofTimes(sample.values(time))
            : ClockForm.ofClocks(sample.values(clock)));
  }

  /** The times of the first rows in one reading, without those that it cannot read. */
  private long[] times(TimeColumns reading) {
    RowTimeReader reader = probe.reader(reading.form());
    List<String> dates = sample.cells(reading.time());
    @Nullable List<String> clocks = reading.clock() < 0 ? null : sample.cells(reading.clock());
    return IntStream.range(0, dates.size())
        .mapToLong(row -> reader.tryToRead(dates.get(row), clocks == null ? null : clocks.get(row)))
        .filter(nanos -> nanos != TimeParser.NONE)
        .toArray();
  }

  /** In the order of first sight, so that several meters make one course. */
  private static long[] distinct(long[] times) {
    return LongStream.of(times).distinct().toArray();
  }

  private TidetableException eitherOf(String why, TimeColumns one, TimeColumns other) {
    return new TidetableException(
        why + "; name the rows' times with " + option(one) + " or " + option(other));
  }

  private String option(TimeColumns times) {
    String names =
        sample.name(times.time()) + (times.clock() < 0 ? "" : "," + sample.name(times.clock()));
    return "--time " + (names.matches("[\\w.,]+") ? names : "'" + Grid.printable(names) + "'");
  }

  private TidetableException noTimes(int likely) {
    if (likely < 0 || sample.values(likely).isEmpty()) {
      List<String> names = sample.names();
      List<String> shown = names.subList(0, Math.min(names.size(), 12));
      return new TidetableException(
          "no column of times among "
              + Grid.printable(String.join(", ", shown))
              + (shown.size() < names.size() ? " and more" : "")
              + "; name it with --time, and if need be its form with --time-format");
    }
    counted.refuseDoubtful(likely);
    return new TidetableException(
        "no column of times; if it is "
            + Grid.quoted(sample.name(likely))
            + ", which starts with "
            + Grid.quoted(sample.values(likely).get(0))
            + ", name it with --time and give --time-format a pattern, or a unit such as"
            + " epoch-s");
  }
}
