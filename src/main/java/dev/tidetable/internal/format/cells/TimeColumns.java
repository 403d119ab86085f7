package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.TimeParser;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where a file has its rows' times.
 *
 * @param time the position of the column of times or dates
 * @param clock the position of the column with the time of day that goes with the dates, or -1
 */
public record TimeColumns(int time, int clock) {
  /** The values of a column that show what it holds. */
  private static final int LOOKED_AT = 50;

  /**
   * The columns that {@code --time} names, or else the first column of times.
   *
   * @param sample gives the first values of the column at a position, without the missing ones
   */
  public static TimeColumns find(
      List<String> names, IntFunction<List<String>> sample, ReadOptions options) {
    return new Search(names, sample, options).run();
  }

  public boolean includes(int position) {
    return position == time || position == clock;
  }

  private static final class Search {
    private final List<String> names;
    private final IntFunction<List<String>> sample;
    private final ReadOptions options;
    private final TimeProbe probe;
    private final NumberScanner numbers = new NumberScanner();

    Search(List<String> names, IntFunction<List<String>> sample, ReadOptions options) {
      this.names = names;
      this.sample = sample;
      this.options = options;
      this.probe = new TimeProbe(options);
    }

    TimeColumns run() {
      String wanted = options.time();
      int comma = wanted == null ? -1 : wanted.indexOf(',');
      if (wanted != null && comma >= 0 && Names.find(names, wanted).isEmpty()) {
        return new TimeColumns(
            named(wanted.substring(0, comma)), named(wanted.substring(comma + 1)));
      }
      int time = wanted == null ? firstOfTimes() : named(wanted);
      if (isClock(time)) {
        int date = first(i -> mostly(i, probe::looksLikeTime) && mostly(i, probe::isDateOnly));
        return date < 0 ? new TimeColumns(time, -1) : new TimeColumns(date, time);
      }
      refuseSerialDays(time);
      String name = names.get(time);
      // With a pattern for both, the dates alone cannot be read.
      boolean dates = mostly(time, cell -> probe.isDateOnly(cell) || !probe.isTime(cell));
      boolean hasClock = mostly(time, cell -> cell.indexOf(':') >= 0 || isNumber(cell, 1e8, 1e19));
      return new TimeColumns(
          time,
          hasClock || !dates ? -1 : first(i -> Names.isClockOf(names.get(i), name) && isClock(i)));
    }

    private int named(String wanted) {
      List<Integer> found = Names.find(names, wanted);
      if (found.size() != 1) {
        throw new TidetableException(
            "--time: "
                + (found.isEmpty()
                    ? Spelling.unknown("column", wanted, names)
                    : "more than one column is named " + Grid.quoted(wanted)));
      }
      return found.get(0);
    }

    private int firstOfTimes() {
      String format = options.timeFormat();
      double least = format != null && TimeParser.countsUnits(format) ? -1e19 : 1e8;
      int time =
          first(
              i ->
                  mostly(i, probe::isTime)
                      || (Names.suggestsTime(names.get(i))
                          && mostly(i, c -> isNumber(c, least, 1e19) || isDayNumber(c))));
      time = time >= 0 ? time : first(i -> mostly(i, probe::looksLikeTime));
      // Where most rows are bad, it is they that need naming.
      time = time >= 0 ? time : first(i -> any(i) && names.get(i).equals(Timetable.TIMESTAMP));
      int likely = first(i -> Names.suggestsTime(names.get(i)));
      if (time < 0 && first(i -> !sample.apply(i).isEmpty()) < 0) {
        time = likely;
      }
      if (time < 0) {
        throw noTimes(likely);
      }
      return time;
    }

    private boolean any(int column) {
      return sample.apply(column).stream().anyMatch(probe::looksLikeTime);
    }

    private TidetableException noTimes(int likely) {
      if (likely < 0 || sample.apply(likely).isEmpty()) {
        List<String> shown = names.subList(0, Math.min(names.size(), 12));
        return new TidetableException(
            "no column of times among "
                + Grid.printable(String.join(", ", shown))
                + (shown.size() < names.size() ? " and more" : "")
                + "; name it with --time, and if need be its form with --time-format");
      }
      refuseSerialDays(likely);
      return new TidetableException(
          "no column of times; if it is "
              + Grid.quoted(names.get(likely))
              + ", which starts with "
              + Grid.quoted(sample.apply(likely).get(0))
              + ", name it with --time and give --time-format a pattern, or a unit such as"
              + " epoch-s");
    }

    private void refuseSerialDays(int column) {
      if (options.timeFormat() == null && mostly(column, cell -> isNumber(cell, 20_000, 80_000))) {
        throw new TidetableException(
            "the time "
                + sample.apply(column).get(0)
                + " in column "
                + Grid.quoted(names.get(column))
                + " could count a spreadsheet's days or seconds; give --time-format excel or"
                + " epoch-s");
      }
    }

    /** Such as 20240131. */
    private boolean isDayNumber(String cell) {
      return cell.length() == 8 && isNumber(cell, 1900_01_01, 2099_12_31);
    }

    private boolean isNumber(String cell, double least, double most) {
      double value =
          switch (numbers.scan(cell, DecimalMark.UNKNOWN)) {
            case WHOLE -> (double) numbers.whole();
            case DOUBLE -> numbers.value();
            default -> Double.NaN;
          };
      return value >= least && value <= most;
    }

    private boolean isClock(int column) {
      return mostly(column, cell -> cell.indexOf(':') > 0 && cell.indexOf(':') < 3)
          && mostly(column, Pattern.compile("\\d\\d?:\\d\\d.*").asMatchPredicate());
    }

    private boolean mostly(int column, Predicate<String> test) {
      List<String> cells = sample.apply(column);
      int count = Math.min(cells.size(), LOOKED_AT);
      int passed = 0;
      for (int i = 0; i < count; i++) {
        passed += test.test(cells.get(i * cells.size() / count)) ? 1 : 0;
      }
      return count > 0 && 2 * passed >= count;
    }

    private int first(IntPredicate test) {
      return IntStream.range(0, names.size()).filter(test).findFirst().orElse(-1);
    }
  }
}
