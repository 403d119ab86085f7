package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.time.Spacing;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How a column writes the time of day. No single cell shows that. */
public enum ClockForm {
  /** 08:30 */
  USUAL,
  /** 08:30-09:00, which stands for its start, and has no offset. */
  SPAN,
  /** As usual, but 00:00 ends its date. */
  DAY_END,
  /** 0.354167, a spreadsheet's part of a day. */
  FRACTION,
  /** 8 */
  HOURS,
  /** 830 */
  MINUTES,
  /** 83000 */
  SECONDS;

  private static final Pattern FROM_TO =
      Pattern.compile("(?<![:\\d])(\\d\\d?):(\\d\\d)(?<rest> ?[-\u2013] ?(\\d\\d?):(\\d\\d))$");
  private static final Pattern WESTERN_OFFSET =
      Pattern.compile(".*\\d-((0\\d|1[0-2]):00|0[23]:30)");
  private static final Pattern MIDNIGHT =
      Pattern.compile("(?i)(?<=^|[t ])(0?0:00(:00(\\.0+)?)?|12:00(:00)? ?am)$");
  private static final Pattern PART_OF_DAY = Pattern.compile("0([.,]\\d+)?");
  private static final Pattern DIGITS = Pattern.compile("\\d{1,6}");
  private static final Pattern HOUR_AND_MINUTE = Pattern.compile("(([01]?\\d|2[0-4])?[0-5])?[05]");
  private static final int FEWEST_CLOCKS = 6;
  private static final int LONGEST_SPAN_MINUTES = 120;

  /** The form of a column of clock readings. */
  static ClockForm ofClocks(List<String> cells) {
    // With two decimals throughout, 0.15 is a quarter past midnight.
    if (cells.stream().allMatch(PART_OF_DAY.asMatchPredicate())
        && cells.stream().anyMatch(cell -> cell.length() > 1)
        && !cells.stream().allMatch(cell -> cell.length() == "0.15".length())) {
      return FRACTION;
    }
    if (cells.isEmpty() || !cells.stream().allMatch(DIGITS.asMatchPredicate())) {
      return ofTimes(cells);
    }
    int most = cells.stream().mapToInt(Integer::parseInt).max().orElse(0);
    int width = cells.stream().mapToInt(String::length).max().orElse(0);
    return width > 4 ? SECONDS : width > 2 || most > 24 ? MINUTES : HOURS;
  }

  /** The form of a column whose cells end in a clock reading. */
  static ClockForm ofTimes(List<String> cells) {
    int spans = 0;
    for (String cell : cells) {
      Matcher span = FROM_TO.matcher(cell);
      if (!span.find() || cell.contains("T")) {
        return USUAL;
      }
      int length = Math.floorMod(minutes(span, 4) - minutes(span, 1), 24 * 60);
      spans += length > 0 && length <= LONGEST_SPAN_MINUTES ? 1 : 0;
    }
    // An offset changes twice a year at most, and lies just after the clock only by chance.
    long ends = cells.stream().map(cell -> cell.substring(cell.length() - 5)).distinct().count();
    long clocks =
        cells.stream().map(cell -> cell.replaceFirst(".*[T ](?=\\d+:.*:)", "")).distinct().count();
    boolean sameEnd =
        ends == 1 && cells.size() > 1 && WESTERN_OFFSET.matcher(cells.getFirst()).matches();
    return !cells.isEmpty() && ((spans == cells.size() && !sameEnd) || (ends > 2 && ends == clocks))
        ? SPAN
        : USUAL;
  }

  /** Whether these numbers have equal steps only as hours and minutes, as 30, 45, 100 have. */
  static boolean stepsAsClock(List<String> cells) {
    if (!cells.stream().allMatch(HOUR_AND_MINUTE.asMatchPredicate())) {
      return false;
    }
    int[] numbers = cells.stream().mapToInt(Integer::parseInt).distinct().sorted().toArray();
    long[] minutes = IntStream.of(numbers).mapToLong(n -> n / 100 * 60L + n % 100).toArray();
    return numbers.length >= FEWEST_CLOCKS
        && Spacing.areEqual(minutes)
        && !Spacing.areEqual(IntStream.of(numbers).asLongStream().toArray());
  }

  /** Whether they are such as 0000 and 0015, where numbered periods would be 0001 and 0002. */
  static boolean startsAsClock(List<String> cells) {
    return cells.stream().anyMatch(cell -> cell.startsWith("0"))
        && cells.stream().allMatch(cell -> cell.matches("[0-2]\\d[0-5][05]"));
  }

  private static int minutes(Matcher span, int group) {
    return 60 * Integer.parseInt(span.group(group)) + Integer.parseInt(span.group(group + 1));
  }

  /** The cell as a usual clock reading. One that does not fit the form is left as it is. */
  String usual(String cell) {
    if (this == SPAN) {
      Matcher span = FROM_TO.matcher(cell);
      return span.find() ? cell.substring(0, span.start("rest")) : cell;
    }
    if (this == FRACTION && PART_OF_DAY.matcher(cell).matches()) {
      // Six decimals, as spreadsheets show, are good for no more than the second.
      long second = Math.round(Double.parseDouble(cell.replace(',', '.')) * 86_400);
      return String.format(
          Locale.ROOT, "%d:%02d:%02d", second / 3600, second / 60 % 60, second % 60);
    }
    if (this == DAY_END) {
      return MIDNIGHT.matcher(cell).replaceFirst("24:00");
    }
    int width = this == HOURS ? 2 : this == MINUTES ? 4 : 6;
    if (this == USUAL
        || this == FRACTION
        || cell.length() > width
        || !DIGITS.matcher(cell).matches()) {
      return cell;
    }
    String digits = "0".repeat(width - cell.length()) + cell + "00";
    String clock = digits.substring(0, 2) + ":" + digits.substring(2, 4);
    return this == SECONDS ? clock + ":" + digits.substring(4, 6) : clock;
  }
}
