package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.format.time.Spacing;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Finds the rows' times in a file. Where two choices fit, it takes the one that leaves the rows in
 * order with steady steps, and otherwise stops and names the option.
 */
public final class TimeSearch {
  private static final long DAY = 86_400_000_000_000L;
  private static final Pattern CLOCK = Pattern.compile("\\d\\d?:\\d\\d.*");

  private static final Pattern DIGITS_OF_CLOCK =
      Pattern.compile("([01]\\d|2[0-3])(\\.?[0-5]\\d){1,2}");
  private static final Pattern UP_TO_TWELVE = Pattern.compile("(.* )?(0?[1-9]|1[0-2])(:\\d\\d)+");
  private static final Pattern HALF_DAY = Pattern.compile("(?i)[ap]\\.?m\\.?");
  private static final long YEAR_2050 = TimeColumn.toNanos(Instant.parse("2050-01-01T00:00:00Z"));

  private final Sample sample;
  private final TextRequest request;
  private final TimeProbe probe;
  private final CountedTimes counted;
  private final Map<TimeColumns, long[]> timesRead = new HashMap<>();

  private TimeSearch(Sample sample, TextRequest request) {
    this.sample = sample;
    this.request = request;
    this.probe = new TimeProbe(request.options());
    this.counted = new CountedTimes(sample, request.options());
  }

  /** The columns that {@code --time} names, or else those that have the rows' times. */
  public static TimeColumns find(Sample sample, TextRequest request) {
    TimeSearch search = new TimeSearch(sample, request);
    String wanted = request.options().time();
    if (TimeColumns.NO_NAME.equals(wanted)) {
      return TimeColumns.NONE;
    }
    TimeColumns times = wanted == null ? search.choose() : search.given(wanted);
    search.refuseDoubtfulCentury(times);
    return search.withMidnightPlaced(times);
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
    times = times.clock() < 0 && hasDates(times.time()) ? withAnyClock(times) : times;
    refuseHalfDays(times);
    if (!sample.values(times.time()).isEmpty()) {
      request.remarks().timesFound(sample.names(), option(times));
    }
    return times;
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
    return !range
        && !isClock(column)
        && (sample.mostly(column, probe::isTimeInSomeZone) || counted.fill(column));
  }

  /**
   * The first column of times may be that of an export, a billing period or a row's arrival. It
   * gives way to a later one that tells more rows apart, or runs steadily where it does not.
   */
  private TimeColumns amongRivals(TimeColumns first) {
    if (isPlain(first) && steps(first).length > 1) {
      return first;
    }
    TimeColumns doubted = null;
    TimeColumns passedOver = null;
    for (int column : sample.where(i -> i > first.time() && hasTimes(i)).toArray()) {
      TimeColumns rival = withClock(column);
      if (!isPlain(first) && beats(rival, first)) {
        return announced(rival, first);
      }
      doubted = doubted == null && castsDoubt(rival, first) ? rival : doubted;
      passedOver = !isPlain(first) && isPlain(rival) ? rival : passedOver;
    }
    if (doubted != null) {
      throw eitherOf(
          "rows that are the same in "
              + Grid.quoted(sample.name(first.time()))
              + " differ in "
              + Grid.quoted(sample.name(doubted.time())),
          doubted,
          first);
    }
    return passedOver == null ? first : announced(first, passedOver);
  }

  private boolean beats(TimeColumns rival, TimeColumns first) {
    long[] own = steps(first);
    long[] theirs = steps(rival);
    if (theirs.length > own.length) {
      return isPlain(rival) || Spacing.areSteady(theirs) || areDatesOf(times(first), times(rival));
    }
    if (isPlain(rival) && runsThrough(rival, first)) {
      return true;
    }
    if (theirs.length < own.length || Spacing.areSteady(own)) {
      return false;
    }
    return Spacing.areSteady(theirs)
        ? isPlain(rival) || !Spacing.inOrder(own)
        : isPlain(rival) && own.length == 1;
  }

  private boolean castsDoubt(TimeColumns rival, TimeColumns first) {
    long[] own = steps(first);
    long[] theirs = steps(rival);
    if (!isPlain(first) && mayDateMeters(first, rival)) {
      return true;
    }
    if (theirs.length <= own.length || Spacing.areSteady(own)) {
      return false;
    }
    if (isPlain(first)) {
      return own.length == 1 && Spacing.areSteady(theirs);
    }
    return Spacing.inOrder(theirs)
        || (own.length == 1 && !Names.suggestsTime(sample.name(first.time())));
  }

  /** Whether the first may tell meters apart, as the day on which each was installed does. */
  private boolean mayDateMeters(TimeColumns first, TimeColumns rival) {
    long[] own = steps(first);
    long[] theirs = steps(rival);
    boolean ownNamed = Names.suggestsTime(sample.name(first.time()));
    boolean theirsNamed = Names.suggestsTime(sample.name(rival.time()));
    if (theirs.length <= 2) {
      // With very many meters, the first rows have only a time or two.
      return isPlain(rival) && !ownNamed && !Spacing.inOrder(own);
    }
    if (!runsThrough(rival, first)) {
      return false;
    }
    return Spacing.areSteady(own)
        ? theirsNamed && !ownNamed && Math.abs(theirs[1] - theirs[0]) < Math.abs(own[1] - own[0])
        : theirsNamed || !ownNamed;
  }

  /** Whether each time of the first has much the same series of the rival's times. */
  private boolean runsThrough(TimeColumns rival, TimeColumns first) {
    long[] theirs = steps(rival);
    return (Spacing.areSteady(theirs)
            || (Spacing.inOrder(theirs) && !Spacing.inOrder(steps(first))))
        && sample.crosses(first, rival);
  }

  /** Whether the names say that these are the rows' times. */
  private boolean isPlain(TimeColumns times) {
    return times.clock() >= 0 || Names.isPlainTime(sample.name(times.time()));
  }

  private TimeColumns announced(TimeColumns chosen, TimeColumns other) {
    request
        .remarks()
        .notice("the rows' times are read as with " + option(chosen) + ", not " + option(other));
    return chosen;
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
    boolean ends = Names.isEnd(sample.name(column));
    int start = sample.first(i -> !ends && Names.isStart(sample.name(i)) && isClock(i));
    if (start < 0 || named < 0 || named <= start) {
      return reading(column, named < 0 ? start : named);
    }
    // After a start, "time" may be how long it took.
    List<TimeColumns> steady =
        new ArrayList<>(List.of(reading(column, start), reading(column, named)));
    steady.removeIf(reading -> !Spacing.areSteady(steps(reading)));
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
    String orDates = ", or take the dates alone with " + option(dates);
    boolean hasHours = sample.first(this::mayBeClock) >= 0;
    int part = sample.first(i -> isPartOfTime(i, hasHours) && sample.splits(dates.time(), i));
    if (part >= 0) {
      throw new TidetableException(
          "rows of one date differ in "
              + Grid.quoted(sample.name(part))
              + "; write the time of day in one column, as 08:30"
              + orDates);
    }
    int doubted = -1;
    for (int column : sample.where(i -> isClock(i) || mayBeClock(i)).toArray()) {
      if (sample.splits(dates.time(), column) || isClockInDigits(column)) {
        TimeColumns joined = reading(dates.time(), column);
        // Bare hours may count from 0 or from 1.
        if (isClock(column) && Spacing.areSteady(steps(joined))) {
          return joined;
        }
        doubted = doubted < 0 ? column : doubted;
      }
    }
    if (doubted < 0) {
      return dates;
    }
    TimeColumns joined = reading(dates.time(), doubted);
    String why = Grid.quoted(sample.name(doubted)) + " may be the time of day";
    if (times(joined).length == 0) {
      throw new TidetableException(
          why + "; give " + option(joined) + " and a --time-format for both" + orDates);
    }
    throw eitherOf(why, joined, dates);
  }

  /** Meters that date an interval by its end may write 23:45 and then 00:00 under one date. */
  private TimeColumns withMidnightPlaced(TimeColumns usual) {
    List<String> clocks = sample.values(usual.clock() < 0 ? usual.time() : usual.clock());
    TimeColumns ending = new TimeColumns(usual.time(), usual.clock(), ClockForm.DAY_END);
    if (usual.form() == ClockForm.USUAL && request.midnightEnds()) {
      return ending;
    }
    if (usual.form() != ClockForm.USUAL
        || clocks.stream().allMatch(cell -> ClockForm.DAY_END.usual(cell).equals(cell))
        || Spacing.inOrder(steps(usual))) {
      return usual;
    }
    boolean better =
        Spacing.areSteady(steps(ending))
            && Spacing.usualSteps(steps(ending)) > Spacing.usualSteps(steps(usual));
    return better ? ending : usual;
  }

  /** The afternoon's rows would be taken for the morning's. */
  private void refuseHalfDays(TimeColumns times) {
    List<String> clocks = sample.values(times.clock() < 0 ? times.time() : times.clock());
    if (clocks.stream().allMatch(UP_TO_TWELVE.asMatchPredicate())
        && sample.first(i -> sample.mostly(i, HALF_DAY.asMatchPredicate())) >= 0) {
      throw new TidetableException(
          "AM and PM are in a column of their own; write them after the times, or if those count"
              + " to 24, give "
              + option(times));
    }
  }

  /** A series that goes back before 1969 would have its oldest rows last. */
  private void refuseDoubtfulCentury(TimeColumns times) {
    List<String> cells = sample.values(times.time());
    if (request.options().timeFormat() == null
        && !cells.isEmpty()
        && !cells.getFirst().matches("[^:]*\\d{4}.*")
        && LongStream.of(times(times)).anyMatch(nanos -> nanos >= YEAR_2050)) {
      throw new TidetableException(
          "the years 50 to 68 in column "
              + Grid.quoted(sample.name(times.time()))
              + " could be in either century; write them with four digits, or for 2050 to 2068"
              + " give the dates' pattern with --time-format");
    }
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
    return sample.mostly(column, CLOCK.asMatchPredicate())
        || (TimeParser.SPREADSHEET_DAYS.equals(request.options().timeFormat())
            && Names.isHour(sample.name(column))
            && ClockForm.ofClocks(sample.values(column)) == ClockForm.FRACTION);
  }

  /** Such as 0830 under "Time", which is doubtful even if each date has one row. */
  private boolean isClockInDigits(int column) {
    return mayBeClock(column)
        && sample.values(column).stream().allMatch(DIGITS_OF_CLOCK.asMatchPredicate());
  }

  /** Whether it counts a day's periods, or has an hour or minute that needs the other. */
  private boolean isPartOfTime(int column, boolean hasHours) {
    if (!sample.mostly(column, cell -> cell.matches("\\d{1,4}"))) {
      return false;
    }
    if (!hasHours) {
      return Names.isPeriod(sample.name(column));
    }
    return Names.isMinute(sample.name(column))
        || (mayBeClock(column) && sample.first(i -> Names.isMinute(sample.name(i))) >= 0);
  }

  /** Such as 8, 830 or 08.30 under a name that says so, or 0030, 0045, 0100 under any. */
  private boolean mayBeClock(int column) {
    List<String> cells = sample.values(column);
    if (ClockForm.stepsAsClock(cells)
        || (Names.isPeriod(sample.name(column)) && ClockForm.startsAsClock(cells))) {
      return true;
    }
    return Names.isHour(sample.name(column))
        && sample.mostly(
            column,
            cell -> cell.matches("(?i)\\d{1,6}|0[.,]\\d+|\\d\\d?([.h]\\d\\d){1,2}|\\d\\d? ?[ap]m"));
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
    return timesRead.computeIfAbsent(
        reading,
        unused ->
            probe.times(
                sample.cells(reading.time()),
                reading.clock() < 0 ? null : sample.cells(reading.clock()),
                reading.form()));
  }

  /** Those times in the order of first sight, so that several meters make one course. */
  private long[] steps(TimeColumns reading) {
    return LongStream.of(times(reading)).distinct().toArray();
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
