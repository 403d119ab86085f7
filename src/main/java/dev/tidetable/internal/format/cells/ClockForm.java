package dev.tidetable.internal.format.cells;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a column writes the time of day. No single cell shows that. */
public enum ClockForm {
  /** 08:30 */
  USUAL,
  /** 08:30-09:00, which stands for its start, and has no offset. */
  SPAN,
  /** 8 */
  HOURS,
  /** 830 */
  MINUTES,
  /** 83000 */
  SECONDS;

  private static final Pattern FROM_TO =
      Pattern.compile("(?<![:\\d])(\\d\\d?):(\\d\\d)(?<rest> ?[-\u2013] ?(\\d\\d?):(\\d\\d))$");
  private static final Pattern DIGITS = Pattern.compile("\\d{1,6}");
  private static final int LONGEST_SPAN_MINUTES = 120;

  /** The form of a column of clock readings. */
  static ClockForm ofClocks(List<String> cells) {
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
      if (!span.find()) {
        return USUAL;
      }
      int length = Math.floorMod(minutes(span, 4) - minutes(span, 1), 24 * 60);
      spans += length > 0 && length <= LONGEST_SPAN_MINUTES ? 1 : 0;
    }
    // An offset changes twice a year at most, and lies just after the clock only by chance.
    long ends = cells.stream().map(cell -> cell.substring(cell.length() - 5)).distinct().count();
    long clocks =
        cells.stream().map(cell -> cell.replaceFirst(".*[T ](?=\\d+:.*:)", "")).distinct().count();
    boolean sameEnd = ends == 1 && cells.size() > 1;
    return !cells.isEmpty() && ((spans == cells.size() && !sameEnd) || (ends > 2 && ends == clocks))
        ? SPAN
        : USUAL;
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
    int width = this == HOURS ? 2 : this == MINUTES ? 4 : 6;
    if (this == USUAL || cell.length() > width || !DIGITS.matcher(cell).matches()) {
      return cell;
    }
    String digits = "0".repeat(width - cell.length()) + cell + "00";
    String clock = digits.substring(0, 2) + ":" + digits.substring(2, 4);
    return this == SECONDS ? clock + ":" + digits.substring(4, 6) : clock;
  }
}
