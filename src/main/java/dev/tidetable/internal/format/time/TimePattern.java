package dev.tidetable.internal.format.time;

import dev.tidetable.internal.format.time.TimeSpellings.Spelled;
import dev.tidetable.table.UsageException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A java.time pattern that the user gave. */
final class TimePattern {
  private static final Pattern DAY_ORDER =
      Pattern.compile(
          "(?:(?<day>dd?[-/. ]*M+[-/. ]*[yu]+)|(?<month>MM?[-/]dd?[-/][yu]+)"
              + "|[yu]{2}[-/. ]*M+[-/. ]*dd?)(?![a-zA-Z]).*");
  private static final Pattern WORD = Pattern.compile("(?<![A-Za-z/_])[A-Za-z]{2,5}(?![\\w/+-])");

  private final String pattern;
  private final DateTimeFormatter formatter;
  private final boolean shortYear;
  private final boolean zoneByName;
  private final boolean spellsUtc;

  TimePattern(String pattern) {
    this.pattern = pattern;
    String letters = pattern.replaceAll("'[^']*'", "'");
    shortYear = letters.matches("[^yu]*[yu]{2}[^yu]*");
    zoneByName = letters.matches("[^zv]*(z{1,3}|v)[^zv]*");
    spellsUtc = pattern.matches(".*' ?(Z|UTC|GMT)'");
    if (pattern.contains("%") || pattern.startsWith("epoch")) {
      throw refusal("");
    }
    try {
      // Strict, or 31 April would be read as the 30th. Then "yyyy" needs an era.
      formatter =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(pattern)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw refusal(" (" + e.getMessage() + ")");
    }
  }

  /** The order of day, month and year that it starts with, if that is one of the usual ones. */
  @Nullable DayOrder dayOrder() {
    Matcher start = DAY_ORDER.matcher(pattern);
    if (!start.matches()) {
      return null;
    }
    if (start.group("day") != null) {
      return DayOrder.DAY_FIRST;
    }
    return start.group("month") != null ? DayOrder.MONTH_FIRST : DayOrder.YEAR_FIRST;
  }

  boolean startsAsIso() {
    return pattern.startsWith("yyyy-MM-dd") || pattern.startsWith("uuuu-MM-dd");
  }

  Spelled parse(String text) {
    // An abbreviation means what it does without a pattern, so Java is not shown it.
    Matcher word = zoneByName ? WORD.matcher(text) : null;
    while (word != null && word.find()) {
      if (!ZoneNames.meanings(word.group()).isEmpty()) {
        String inUtc = text.substring(0, word.start()) + "UTC" + text.substring(word.end());
        Spelled spelled = parse(inUtc, text);
        return "Z".equals(spelled.zone()) ? new Spelled(spelled.local(), word.group()) : spelled;
      }
    }
    Spelled spelled = parse(text, text);
    String zone = spelled.zone();
    if (zoneByName && zone != null && zone.contains("/") && !text.contains(zone)) {
      throw TimeParser.unknownZone(text);
    }
    return spelled;
  }

  private Spelled parse(String text, String written) {
    try {
      TemporalAccessor fields = formatter.parse(text);
      LocalTime time = fields.query(TemporalQueries.localTime());
      if (time == null
          && (fields.isSupported(ChronoField.HOUR_OF_AMPM)
              || fields.isSupported(ChronoField.MINUTE_OF_HOUR))) {
        throw refusal(" (it gives no hour of the day: H counts to 24, and M is the month)");
      }
      ZoneId offset = fields.query(TemporalQueries.offset());
      ZoneId zone = offset == null ? fields.query(TemporalQueries.zoneId()) : offset;
      LocalDate date = date(fields);
      date = shortYear ? date.withYear(WrittenDate.fullYear(date.getYear() % 100)) : date;
      return new Spelled(
          date.atTime(time == null ? LocalTime.MIDNIGHT : time),
          zone != null ? zone.normalized().getId() : spellsUtc ? "Z" : null);
    } catch (DateTimeException e) {
      throw TimeParser.notATime(written, " in --time-format '" + pattern + "'");
    }
  }

  private LocalDate date(TemporalAccessor fields) {
    LocalDate date = fields.query(TemporalQueries.localDate());
    if (date != null) {
      return date;
    }
    if (!fields.isSupported(ChronoField.YEAR) || fields.isSupported(ChronoField.DAY_OF_MONTH)) {
      throw refusal(" (it gives no date: y is the year, M the month and d the day)");
    }
    return fields.isSupported(ChronoField.MONTH_OF_YEAR)
        ? YearMonth.from(fields).atDay(1)
        : LocalDate.of(fields.get(ChronoField.YEAR), 1, 1);
  }

  private UsageException refusal(String why) {
    return new UsageException(
        "--time-format \""
            + pattern
            + "\" will not do"
            + why
            + "; give a pattern such as 'dd/MM/yyyy HH:mm:ss', or epoch-s, epoch-ms, epoch-us,"
            + " epoch-ns, epoch-d or excel");
  }
}
