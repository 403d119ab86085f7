package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.TidetableException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Judges columns of numbers that may be times. By default they count from 1970. */
final class CountedTimes {
  /** Digits that spell a date, and as a count would be decades off. */
  private record Spelling(String format, Pattern digits) {
    Spelling(String format, String digits) {
      this(format, Pattern.compile(digits));
    }
  }

  /** A unit that a heading may name, and the least number that its size alone would put in it. */
  private record Unit(String words, String format, double least) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("ms|msecs?|millis(econds?)?", "epoch-ms", 1e11),
          new Unit("[uµμ]s|usecs?|micros(econds?)?", "epoch-us", 1e14),
          new Unit("ns|nsecs?|nanos(econds?)?", "epoch-ns", 1e17));

  private static final String MONTH = "(0[1-9]|1[0-2])";
  private static final String OF_MONTH = "(0[1-9]|[12]\\d|3[01])";
  private static final String DAY = MONTH + OF_MONTH;
  private static final String HOUR = DAY + "([01]\\d|2[0-4])";
  private static final List<Spelling> SPELLINGS =
      List.of(
          new Spelling("yyyy", "(19|20)\\d\\d"),
          new Spelling("yyyyMM", "(19|20)\\d\\d" + MONTH),
          new Spelling("yyMMdd", "\\d\\d" + DAY),
          new Spelling("ddMMyy", OF_MONTH + MONTH + "\\d\\d"),
          new Spelling("MMddyy", DAY + "\\d\\d"),
          new Spelling("ddMMyyyy", OF_MONTH + MONTH + "(19|20)\\d\\d"),
          new Spelling("MMddyyyy", DAY + "(19|20)\\d\\d"),
          new Spelling("yyyyDDD", "(19|20)\\d\\d[0-3]\\d\\d"),
          new Spelling("yyyyMMddHH", "(19|20)\\d\\d" + HOUR),
          new Spelling("yyMMddHHmm", "[23]\\d" + HOUR + "[0-5]\\d"),
          new Spelling("yyMMddHHmmss", "(?!19|20)[0-3]\\d" + HOUR + "([0-5]\\d){2}"));

  private final Sample sample;
  private final ReadOptions options;
  private final NumberScanner numbers = new NumberScanner();

  CountedTimes(Sample sample, ReadOptions options) {
    this.sample = sample;
    this.options = options;
  }

  /** Whether they fill this column, by its name and the size of its numbers. */
  boolean fill(int column) {
    String format = options.timeFormat();
    double least = format != null && TimeParser.countsUnits(format) ? -1e19 : 1e8;
    return Names.suggestsTime(sample.name(column))
        && sample.mostly(column, cell -> isNumber(cell, least, 1e19) || isDayNumber(cell));
  }

  boolean isEpoch(String cell) {
    return isNumber(cell, 1e8, 1e19);
  }

  /** Stops at numbers that are as likely something else as seconds since 1970. */
  void refuseDoubtful(int column) {
    List<String> values = sample.values(column);
    if (options.timeFormat() != null || values.isEmpty()) {
      return;
    }
    refuseOtherUnit(column);
    if (sample.mostly(column, cell -> isNumber(cell, 20_000, 80_000))) {
      throw doubt(
          column,
          "count a spreadsheet's days, days since 1970 or seconds",
          "excel, epoch-d or epoch-s");
    }
    if (Names.hasWord(sample.name(column), "days?|date")
        && sample.mostly(column, c -> isNumber(c, 3000, 20_000))) {
      throw doubt(column, "count days since 1970 or seconds", "epoch-d or epoch-s");
    }
    String spelt =
        SPELLINGS.stream()
            .filter(spelling -> values.stream().allMatch(spelling.digits().asMatchPredicate()))
            .map(Spelling::format)
            .collect(Collectors.joining(", "));
    if (!spelt.isEmpty()) {
      String unit = values.getFirst().length() > 11 ? "epoch-ms" : "epoch-s";
      throw doubt(column, "spell a date or count from 1970", spelt + " or " + unit);
    }
  }

  private void refuseOtherUnit(int column) {
    String name = sample.name(column);
    for (Unit unit : UNITS) {
      if (Names.hasWord(name, unit.words())
          && sample.mostly(column, cell -> isNumber(cell, -unit.least(), unit.least()))) {
        throw doubt(column, "be in the unit of that name", unit.format() + " or epoch-s");
      }
    }
    // As times since 1970, LabVIEW's and NTP's seconds are in the 2090s, .NET's ticks in 1990, and
    // those of Windows in 1974.
    if (sample.mostly(column, cell -> isNumber(cell, 3.4e9, 4.2e9))) {
      throw doubt(column, "count from 1900 or 1904", "epoch-s once the column counts from 1970");
    }
    if (sample.mostly(column, c -> isNumber(c, 6.3e17, 6.5e17) || isNumber(c, 1.25e17, 1.4e17))) {
      throw doubt(column, "count ticks", "epoch-ns once the column counts nanoseconds from 1970");
    }
    if (Names.hasWord(name, "min(ute)?s?|h|hrs?|hours?")
        && sample.mostly(column, cell -> isNumber(cell, -1e7, 1e7))) {
      throw doubt(column, "count minutes or hours", "epoch-s once the column is in seconds");
    }
  }

  private TidetableException doubt(int column, String could, String formats) {
    return new TidetableException(
        "the time "
            + sample.values(column).get(0)
            + " in column "
            + Grid.quoted(sample.name(column))
            + " could "
            + could
            + "; give --time-format "
            + formats);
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
}
