package dev.tidetable.internal.plot;

import dev.tidetable.table.TimeColumn;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.TimeZone;
import org.jfree.chart.axis.DateAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.ValueAxis;

/** The horizontal axis, from the first time to the last, in nanoseconds. */
record TimeAxis(long first, long last, ZoneId zone) {
  /** A date axis rounds to milliseconds, which would show in a shorter span than this. */
  private static final double SHORTEST_IN_DATES = 2e9;

  /** Where a time lies, in the axis's own unit. */
  double place(long time) {
    return isShort() ? (double) (time - first) / 1e6 : (double) time / 1e6;
  }

  ValueAxis axis() {
    ValueAxis axis =
        isShort()
            ? new NumberAxis(
                "milliseconds after "
                    + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(at(first))
                    + " ("
                    + zoneName()
                    + ")")
            : dateAxis();
    double margin = first == last ? 1 : (place(last) - place(first)) / 100;
    axis.setRange(place(first) - margin, place(last) + margin);
    return axis;
  }

  private DateAxis dateAxis() {
    TimeZone clock = TimeZone.getTimeZone(zone.normalized());
    DateAxis axis = new DateAxis(datesLabel(), clock, Locale.ENGLISH);
    long days = Duration.between(at(first), at(last)).toDays();
    // Over a few days the library would tick the hours, and not say which day they belong to.
    if (days >= 1 && days < 10) {
      SimpleDateFormat format = new SimpleDateFormat("d MMM HH:mm", Locale.ENGLISH);
      format.setTimeZone(clock);
      axis.setDateFormatOverride(format);
    }
    return axis;
  }

  // Ticks show only the part of the time that changes between them.
  private String datesLabel() {
    String start = at(first).toLocalDate().toString();
    String end = at(last).toLocalDate().toString();
    return "time (" + zoneName() + "), " + (start.equals(end) ? start : start + " to " + end);
  }

  private boolean isShort() {
    return (double) last - (double) first < SHORTEST_IN_DATES;
  }

  private String zoneName() {
    return zone.getId().equals("Z") ? "UTC" : zone.getId();
  }

  private ZonedDateTime at(long time) {
    return TimeColumn.toInstant(time).atZone(zone);
  }
}
