package dev.tidetable.internal.format;

import dev.tidetable.table.TidetableException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which people, spreadsheets and loggers write a date and time. */
final class TimeSpellings {
  /** A reading of a clock, with the zone that the text names, if any. */
  record Spelled(LocalDateTime local, @Nullable ZoneId zone) {}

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
      "(?:(?:t|_|:|,? +(?:at +|- +)?)" + CLOCK + "(?:\\[[\\w/+-]+]| \\([\\w ]+\\))?)?";

  private static final Pattern YEAR_LAST =
      compile("(?<d>\\d\\d?)(?<by>[-/])(?<m>\\d\\d?)\\k<by>(?<y>\\d{4}|(?<=/)\\d\\d)" + ANY_CLOCK);
  private static final List<Pattern> SPELLINGS =
      List.of(
          compile("(?<y>\\d{4})[-/.](?<m>\\d\\d?|[a-z]{3,9})[-/.](?<d>\\d\\d?)" + ANY_CLOCK),
          YEAR_LAST,
          // Where dates have points, the day comes first. 1.2.10 is a version, not a date.
          compile(
              "(?<d>\\d\\d?)\\. ?(?<m>\\d\\d?)\\. ?(?<y>\\d{4}|(?<=\\d\\d\\.\\d\\d\\.)\\d\\d)"
                  + ANY_CLOCK),
          compile(DAY + "\\.?[-/ ]?" + NAMED_MONTH + ",?[-/ ]?(?<y>\\d{4}|\\d\\d)" + ANY_CLOCK),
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
  private @Nullable Spelled known;
  private String knownText = "";
  private Matcher last = SPELLINGS.get(0).matcher("");

  TimeSpellings(@Nullable DayClues clues) {
    this.clues = clues;
  }

  private static Pattern compile(String spelling) {
    return Pattern.compile(WEEKDAY + spelling, Pattern.CASE_INSENSITIVE);
  }

  /** Null if the text is not spelt like a time. One that is, but names none, is an error. */
  @Nullable Spelled parse(String text) {
    Spelled spelled = inKnownHour(text);
    if (spelled == null) {
      spelled = parseAnew(text);
      boolean endsInSeconds =
          spelled != null
              && last.end("s") == text.length()
              && last.start("i") == text.length() - MINUTES_LENGTH
              && number("h") < 24;
      known = endsInSeconds ? spelled : null;
      knownText = text;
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
    boolean swap = last.pattern().equals(YEAR_LAST) && isMonthFirst(day, month, text);
    try {
      LocalDate date = LocalDate.of(year(), swap ? day : month, swap ? month : day);
      return new Spelled(clock(date), zone(last.group("z")));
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

  private boolean isMonthFirst(int first, int second, String text) {
    if (clues != null && clues.given() != DayOrder.UNKNOWN) {
      return clues.given() == DayOrder.MONTH_FIRST;
    }
    if (first <= 12 && second <= 12 && first != second) {
      if (clues == null) {
        throw new TidetableException(doubt(text));
      }
      if (clues.doubt() == null) {
        clues.doubt(doubt(text));
      }
    } else if (clues != null && Math.min(first, second) <= 12 && first != second) {
      clues.show(second > 12 ? DayOrder.MONTH_FIRST : DayOrder.DAY_FIRST);
    }
    return second > 12;
  }

  private String doubt(String text) {
    String rest = last.group("y").length() == 2 ? "yy" : "yyyy";
    if (last.group("h") != null) {
      boolean halfDays = last.group("p") != null;
      rest += (halfDays ? " h:mm" : " H:mm") + (last.group("s") == null ? "" : ":ss");
      rest += last.group("f") == null ? "" : "." + "S".repeat(last.group("f").length());
      rest += halfDays ? " a" : "";
    }
    return String.format(
        "\"%1$s\" could have the day or the month first; give --time-format"
            + " 'd%2$sM%2$s%3$s' or 'M%2$sd%2$s%3$s'",
        text, last.group("by"), rest);
  }

  private int year() {
    int year = number("y");
    // Two digits stand for 1969 to 2068, as in POSIX.
    return last.group("y").length() > 2 ? year : year + (year < 69 ? 2000 : 1900);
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

  /** Abbreviations that stand for several zones, such as CST and IST, are left out. */
  private static @Nullable ZoneId zone(@Nullable String name) {
    if (name == null) {
      return null;
    }
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "Z", "UTC", "GMT", "WET" -> ZoneOffset.UTC;
      case "CET", "WEST" -> ZoneOffset.ofHours(1);
      case "CEST", "EET" -> ZoneOffset.ofHours(2);
      case "EEST" -> ZoneOffset.ofHours(3);
      case "JST" -> ZoneOffset.ofHours(9);
      case "EDT" -> ZoneOffset.ofHours(-4);
      case "EST" -> ZoneOffset.ofHours(-5);
      case "MDT" -> ZoneOffset.ofHours(-6);
      case "MST", "PDT" -> ZoneOffset.ofHours(-7);
      case "PST" -> ZoneOffset.ofHours(-8);
      default -> ZoneId.of(name).normalized();
    };
  }
}
