package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.TimeParser;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.TidetableException;
import java.util.List;
import java.util.regex.Pattern;

/** Judges columns of numbers that may be times. By default they count from 1970. */
final class CountedTimes {
  /** Digits that spell a date, and as a count would be decades off. */
  private record Spelling(String format, Pattern digits) {
    Spelling(String format, String digits) {
      this(format, Pattern.compile(digits));
    }
  }

  private static final String MONTH = "(0[1-9]|1[0-2])";
  private static final String DAY = MONTH + "(0[1-9]|[12]\\d|3[01])";
  private static final String HOUR = DAY + "([01]\\d|2[0-4])";
  private static final List<Spelling> SPELLINGS =
      List.of(
          new Spelling("yyyy", "(19|20)\\d\\d"),
          new Spelling("yyyyMM", "(19|20)\\d\\d" + MONTH),
          new Spelling("yyMMdd", "\\d\\d" + DAY),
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
    if (sample.mostly(column, cell -> isNumber(cell, 20_000, 80_000))) {
      throw doubt(
          column,
          "count a spreadsheet's days, days since 1970 or seconds",
          "excel, epoch-d or epoch-s");
    }
    if (Names.isDay(sample.name(column)) && sample.mostly(column, c -> isNumber(c, 3000, 20_000))) {
      throw doubt(column, "count days since 1970 or seconds", "epoch-d or epoch-s");
    }
    for (Spelling spelling : SPELLINGS) {
      if (values.stream().allMatch(spelling.digits().asMatchPredicate())) {
        String unit = values.get(0).length() > 11 ? "epoch-ms" : "epoch-s";
        throw doubt(column, "spell a date or count from 1970", spelling.format() + " or " + unit);
      }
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
