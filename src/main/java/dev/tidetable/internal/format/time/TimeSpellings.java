package dev.tidetable.internal.format.time;

import dev.tidetable.table.TidetableException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which people, spreadsheets and loggers write a date and time. */
final class TimeSpellings {
  /** A reading of a clock, with the zone that the text names, if any. */
  record Spelled(LocalDateTime local, @Nullable String zone) {}

  private static final String GAP = "[ \\u00a0\\u202f]";
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? +)?";
  private static final String DAY = "(?<d>\\d\\d?)(?:st|nd|rd|th)?";
  private static final String NAMED_MONTH = "(?<m>[a-z]{3,9})\\.?";
  private static final String ZONE =
      "(?:" + GAP + "*(?<z>(?:utc|gmt)?[+-]\\d\\d?(?::?\\d\\d){0,2}|[a-z][a-z/_]*))?";
  private static final String FRACTION = "(?:[.,](?<f>\\d+))?";
  private static final String CLOCK =
      "(?<h>\\d\\d?):(?<i>\\d\\d)(?::(?<s>\\d\\d)"
          + FRACTION
          + ")?(?:"
          + GAP
          + "*(?<p>[ap])\\.?m\\.?)?"
          + ZONE;
  private static final String ANY_CLOCK =
      "(?:(?:t|_|:|,? +(?:at +|- +)?)" + CLOCK + "(?: ?[\\[(](?<aside>[\\w/:+ -]+)[\\])])?)?";

  // Without a clock, 12-34-56 is more often an ID.
  private static final Pattern NUMBERS =
      compile(
          "(?<d>\\d\\d?)(?<by>[-/])(?<m>\\d\\d?)\\k<by>"
              + "(?<y>\\d{4}|(?<=/)\\d\\d|\\d\\d(?=[t ]\\d\\d?:))"
              + ANY_CLOCK);
  // 1.2.10 is a version, not a date.
  private static final Pattern POINTS =
      compile(
          "(?<d>\\d\\d?)(?<by>\\. ?)(?<m>\\d\\d?)\\. ?(?<y>\\d{4}|(?<=\\d\\d\\.\\d\\d\\.)\\d\\d)"
              + ANY_CLOCK);
  private static final Pattern NAMED =
      compile(DAY + "\\.?(?<by>[-/ ]?)" + NAMED_MONTH + ",?[-/ ]?(?<y>\\d{4}|\\d\\d)" + ANY_CLOCK);
  private static final List<Pattern> SPELLINGS =
      List.of(
          compile("(?<y>\\d{4})[-/.](?<m>\\d\\d?|[a-z]{3,9})[-/.](?<d>\\d\\d?)" + ANY_CLOCK),
          NUMBERS,
          POINTS,
          NAMED,
          compile(NAMED_MONTH + "[-/ ]+" + DAY + ",?[-/ ]+(?<y>\\d{4})" + ANY_CLOCK),
          compile(NAMED_MONTH + " +" + DAY + " +" + CLOCK + " +(?<y>\\d{4})"),
          compile("(?<y>\\d{4})(?<m>\\d\\d)(?<d>\\d\\d)(?=[t ]\\d\\d?:)" + ANY_CLOCK),
          compile(
              "(?<y>(?:19|20)\\d\\d)(?<m>0[1-9]|1[0-2])(?<d>0[1-9]|[12]\\d|3[01])"
                  + "(?:[t _-]?(?<h>[01]\\d|2[0-3])(?<i>[0-5]\\d)(?:(?<s>[0-5]\\d)"
                  + FRACTION
                  + ")?(?<p>)"
                  + ZONE
                  + ")?"),
          compile("(?<y>(?:19|20)\\d\\d)-(?<m>0[1-9]|1[0-2])(?<d>)" + ANY_CLOCK));

  private static final int MINUTES_LENGTH = "mm:ss".length();

  private final @Nullable DayClues clues;
  private final Set<DayOrder> open;
  private @Nullable Spelled known;
  private String knownText = "";
  private Matcher last = SPELLINGS.get(0).matcher("");
  private @Nullable WrittenDate written;
  private DayOrder writtenOrder = DayOrder.DAY_FIRST;
  private DayClues.@Nullable Hours writtenHours;
  private DayClues.@Nullable Hours hours;

  /**
   * Dates are read in the {@code open} orders. Without clues, one that reads two ways is an error.
   */
  TimeSpellings(@Nullable DayClues clues, Set<DayOrder> open) {
    this.clues = clues;
    this.open = open;
  }

  private static Pattern compile(String spelling) {
    return Pattern.compile(WEEKDAY + spelling, Pattern.CASE_INSENSITIVE);
  }

  /** Null if the text is not spelt like a time. One that is, but names none, is an error. */
  @Nullable Spelled parse(String text) {
    Spelled spelled = inKnownHour(text);
    if (spelled == null) {
      known = null;
      hours = null;
      spelled = parseAnew(text);
      boolean endsInSeconds =
          spelled != null
              && last.end("s") == text.length()
              && last.start("i") == text.length() - MINUTES_LENGTH
              && number("h") < 24;
      known = endsInSeconds ? spelled : null;
      knownText = text;
    }
    if (hours != null && spelled != null) {
      hours.add(spelled.local().toLocalTime().toSecondOfDay());
    }
    return spelled;
  }

  /** A row mostly differs from the one before in its minutes and seconds alone. */
  private @Nullable Spelled inKnownHour(String text) {
    int at = text.length() - MINUTES_LENGTH;
    if (known == null
        || text.length() != knownText.length()
        || !text.regionMatches(0, knownText, 0, at)
        || text.charAt(at + 2) != ':') {
      return null;
    }
    int minute = belowSixty(text, at);
    int second = belowSixty(text, at + 3);
    return minute < 0 || second < 0
        ? null
        : new Spelled(known.local().withMinute(minute).withSecond(second), null);
  }

  private static int belowSixty(String text, int at) {
    int tens = text.charAt(at) - '0';
    int ones = text.charAt(at + 1) - '0';
    return tens >= 0 && tens <= 5 && ones >= 0 && ones <= 9 ? tens * 10 + ones : -1;
  }

  private @Nullable Spelled parseAnew(String text) {
    if (!match(text)) {
      return null;
    }
    int month = month(last.group("m"));
    if (month < 0) {
      return null;
    }
    int day = last.group("d").isEmpty() ? 1 : number("d");
    try {
      return new Spelled(clock(date(day, month, text)), zone(text));
    } catch (DateTimeException e) {
      throw TimeParser.notATime(text, ": " + e.getMessage());
    }
  }

  private boolean match(String text) {
    if (last.reset(text).matches()) {
      return true;
    }
    for (Pattern spelling : SPELLINGS) {
      Matcher matcher = spelling.matcher(text);
      if (matcher.matches()) {
        last = matcher;
        return true;
      }
    }
    return false;
  }

  private LocalDate date(int day, int month, String text) {
    boolean shortYear = last.end("y") - last.start("y") == 2;
    boolean numbers = last.pattern().equals(NUMBERS);
    if (!numbers && !shortYear) {
      return LocalDate.of(number("y"), month, day);
    }
    WrittenDate date = new WrittenDate(day, month, number("y"), shortYear, !numbers);
    if (!date.equals(written)) {
      writtenOrder = orderOf(date, text);
      writtenHours = clues == null || open.size() == 1 ? null : clues.note(date);
      written = date;
    }
    hours = writtenHours;
    return date.read(writtenOrder);
  }

  private DayOrder orderOf(WrittenDate date, String text) {
    Set<DayOrder> fitting = date.fitting(open);
    DayOrder first = (fitting.isEmpty() ? open : fitting).iterator().next();
    fitting.removeIf(order -> order != first && date.isSame(order, first));
    if (fitting.size() > 1 && clues == null && !date.dayBeforeMonth()) {
      throw new TidetableException(doubt(text, fitting));
    }
    if (fitting.size() > 1 && clues != null && !clues.hasOwnDoubt()) {
      clues.doubt(doubt(text, fitting));
    }
    return first;
  }

  private String doubt(String text, Set<DayOrder> orders) {
    String year = last.group("y").length() == 2 ? "yy" : "yyyy";
    String month = last.pattern().equals(NAMED) ? "MMM" : "M";
    String clock = "";
    if (last.group("h") != null) {
      boolean halfDays = last.group("p") != null;
      clock += (halfDays ? " h:mm" : " H:mm") + (last.group("s") == null ? "" : ":ss");
      clock += last.group("f") == null ? "" : "." + "S".repeat(last.group("f").length());
      clock += halfDays ? " a" : "";
    }
    StringJoiner firsts = new StringJoiner(" or the ");
    StringJoiner patterns = new StringJoiner("' or '", "'", "'");
    for (DayOrder order : orders) {
      List<String> parts =
          switch (order) {
            case DAY_FIRST -> List.of("day", "d", month, year);
            case MONTH_FIRST -> List.of("month", month, "d", year);
            case YEAR_FIRST -> List.of("year", year, month, "d");
          };
      firsts.add(parts.get(0));
      patterns.add(String.join(last.group("by"), parts.subList(1, 4)) + clock);
    }
    return "\"" + text + "\" could have the " + firsts + " first; give --time-format " + patterns;
  }

  private LocalDateTime clock(LocalDate date) {
    int hour = number("h");
    String half = last.group("p");
    if (half != null && !half.isEmpty()) {
      if (hour > 12) {
        throw new DateTimeException("there is no hour " + hour + " before or after noon");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    String fraction = last.group("f");
    int nanos = fraction == null ? 0 : Integer.parseInt(fraction + "00000000", 0, 9, 10);
    if (hour == 24 && number("i") + number("s") + nanos == 0) {
      return date.plusDays(1).atStartOfDay();
    }
    return date.atTime(hour, number("i"), number("s"), nanos);
  }

  private int number(String group) {
    String digits = last.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static int month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, text, 0, text.length())) {
        return month.getValue();
      }
    }
    return -1;
  }

  /** The zone after the clock, or else in brackets at the end. */
  private @Nullable String zone(String text) {
    String zone = last.group("z");
    if (zone != null || !(text.endsWith(")") || text.endsWith("]"))) {
      return zone;
    }
    String aside = last.group("aside");
    return aside.toLowerCase(Locale.ROOT).startsWith("local") ? null : aside;
  }
}
