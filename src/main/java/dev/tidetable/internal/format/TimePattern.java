package dev.tidetable.internal.format;

import dev.tidetable.internal.format.TimeSpellings.Spelled;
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

/** A java.time pattern that the user gave. */
final class TimePattern {
  private final String pattern;
  private final DateTimeFormatter formatter;

  TimePattern(String pattern) {
    this.pattern = pattern;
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

  Spelled parse(String text) {
    try {
      TemporalAccessor fields = formatter.parse(text);
      LocalTime time = fields.query(TemporalQueries.localTime());
      if (time == null
          && (fields.isSupported(ChronoField.HOUR_OF_AMPM)
              || fields.isSupported(ChronoField.MINUTE_OF_HOUR))) {
        throw refusal(" (it gives no hour of the day: H counts to 24, and M is the month)");
      }
      ZoneId offset = fields.query(TemporalQueries.offset());
      return new Spelled(
          date(fields).atTime(time == null ? LocalTime.MIDNIGHT : time),
          offset == null ? fields.query(TemporalQueries.zoneId()) : offset);
    } catch (DateTimeException e) {
      throw TimeParser.notATime(text, " in --time-format '" + pattern + "'");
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
            + " epoch-ns or excel");
  }
}
