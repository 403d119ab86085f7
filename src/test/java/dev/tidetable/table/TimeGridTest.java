package dev.tidetable.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeGridTest {
  @ParameterizedTest
  @CsvSource({
    "1d, Europe/Berlin, 2024-03-31T12:00:00+02:00, 2024-03-31T00:00:00+01:00,"
        + " 2024-04-01T00:00:00+02:00",
    "1d, Europe/Berlin, 2024-10-27T02:30:00+01:00, 2024-10-27T00:00:00+02:00,"
        + " 2024-10-28T00:00:00+01:00",
    "1h, Europe/Berlin, 2024-10-27T02:30:00+02:00, 2024-10-27T02:00:00+02:00,"
        + " 2024-10-27T02:00:00+01:00",
    "1h, Europe/Berlin, 2024-10-27T02:30:00+01:00, 2024-10-27T02:00:00+01:00,"
        + " 2024-10-27T03:00:00+01:00",
    "2h, Europe/Berlin, 2024-10-27T02:30:00+01:00, 2024-10-27T02:00:00+02:00,"
        + " 2024-10-27T04:00:00+01:00",
    "2h, Europe/Berlin, 2024-03-31T03:30:00+02:00, 2024-03-31T03:00:00+02:00,"
        + " 2024-03-31T04:00:00+02:00",
    "6h, Europe/Berlin, 2024-03-31T03:30:00+02:00, 2024-03-31T00:00:00+01:00,"
        + " 2024-03-31T06:00:00+02:00",
    "1h, Asia/Kolkata, 2024-01-01T10:10:00+05:30, 2024-01-01T10:00:00+05:30,"
        + " 2024-01-01T11:00:00+05:30",
    "7d, UTC, 2024-01-07T23:00:00Z, 2024-01-01T00:00:00Z, 2024-01-08T00:00:00Z",
    "1m, UTC, 1969-12-31T23:59:59Z, 1969-12-31T23:59:00Z, 1970-01-01T00:00:00Z"
  })
  void followTheZonesClock(String duration, ZoneId zone, String time, String start, String end) {
    TimeGrid grid = TimeGrid.of(Span.parse(duration), zone);
    assertThat(grid.floor(nanos(time))).isEqualTo(nanos(start));
    assertThat(grid.next(nanos(time))).isEqualTo(nanos(end));
  }

  /** In these zones midnight is skipped or repeated, or the clock moves by half an hour. */
  @ParameterizedTest
  @ValueSource(
      strings = {"America/Havana", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo"})
  void aDayIsTheCalendarsDay(ZoneId zone) {
    TimeGrid grid = TimeGrid.of(Span.parse("1d"), zone);
    for (Instant time = Instant.parse("2023-01-01T00:10:00Z");
        time.isBefore(Instant.parse("2025-01-01T00:00:00Z"));
        time = time.plusSeconds(1800)) {
      LocalDate day = LocalDate.ofInstant(time, zone);
      assertThat(TimeColumn.toInstant(grid.floor(TimeColumn.toNanos(time))))
          .isEqualTo(day.atStartOfDay(zone).toInstant());
      assertThat(TimeColumn.toInstant(grid.next(TimeColumn.toNanos(time))))
          .isEqualTo(day.plusDays(1).atStartOfDay(zone).toInstant());
    }
  }

  @Property(seed = "3", tries = 300)
  void tileTimeWithNoGapAndNoOverlap(@ForAll long seed) {
    Random random = new Random(seed);
    ZoneId zone =
        ZoneId.of(
            List.of("Europe/Berlin", "America/Havana", "Australia/Lord_Howe")
                .get(random.nextInt(3)));
    Duration length = Duration.ofMinutes(1 + random.nextInt(random.nextBoolean() ? 130 : 3000));
    Instant change =
        zone.getRules()
            .nextTransition(Instant.ofEpochSecond(1_400_000_000L + random.nextInt(300_000_000)))
            .getInstant();
    long time = TimeColumn.toNanos(change.minus(length.multipliedBy(3)));
    for (int window = 0; window < 8; window++) {
      long start = TimeGrid.of(Span.of(length), zone).floor(time);
      long end = TimeGrid.of(Span.of(length), zone).next(time);
      assertThat(time).isBetween(start, end - 1);
      assertThat(TimeGrid.of(Span.of(length), zone).floor(end - 1)).isEqualTo(start);
      assertThat(TimeGrid.of(Span.of(length), zone).next(start)).isEqualTo(end);
      assertThat(TimeGrid.of(Span.of(length), zone).floor(end)).isEqualTo(end);
      time = end;
    }
  }

  private static long nanos(String time) {
    return TimeColumn.toNanos(OffsetDateTime.parse(time).toInstant());
  }
}
