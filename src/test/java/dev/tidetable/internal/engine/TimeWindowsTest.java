package dev.tidetable.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.Windows;
import dev.tidetable.table.Span;
import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Overlapping windows where the clocks change. */
class TimeWindowsTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource({
    "5m, 1m, 2024-10-27T02:58+02:00, 2024-10-27T02:03+01:00",
    "5m, 1m, 2024-10-27T02:10+01:00, 2024-10-27T02:15+01:00",
    "5m, 1m, 2024-03-31T01:58+01:00, 2024-03-31T03:00+02:00",
    "1d, 1h, 2024-10-26T12:00+02:00, 2024-10-27T12:00+01:00",
    "1d, 1h, 2024-10-26T02:00+02:00, 2024-10-27T02:00+02:00",
    "1d, 30m, 2024-03-30T02:30+01:00, 2024-03-31T03:00+02:00",
    "4h, 2h, 2024-03-31T03:00+02:00, 2024-03-31T06:00+02:00",
    "1mo, 1d, 2024-01-31T00:00+01:00, 2024-02-29T00:00+01:00"
  })
  void endByTheWallClock(String duration, String step, OffsetDateTime start, OffsetDateTime end) {
    TimeWindows windows =
        new TimeWindows(Windows.of(Span.parse(duration)).step(Span.parse(step)), BERLIN);
    assertThat(TimeColumn.toInstant(windows.end(TimeColumn.toNanos(start.toInstant()))))
        .isEqualTo(end.toInstant());
  }

  @Property(seed = "13", tries = 300)
  void leaveNoTimeOutAndEndInTheOrderInWhichTheyStart(@ForAll long seed) {
    Random random = new Random(seed);
    ZoneId zone =
        ZoneId.of(
            List.of("Europe/Berlin", "America/Havana", "Australia/Lord_Howe")
                .get(random.nextInt(3)));
    int minutes = 2 + random.nextInt(random.nextBoolean() ? 130 : 3000);
    int step = 1 + random.nextInt(random.nextBoolean() ? minutes : Math.min(minutes, 70));
    Windows given =
        Windows.of(Duration.ofMinutes(minutes))
            .step(Duration.ofMinutes(step))
            .offset(Span.of(Duration.ofMinutes(random.nextInt(minutes))));
    TimeWindows windows = new TimeWindows(random.nextBoolean() ? given : given.closedRight(), zone);
    Instant change =
        zone.getRules()
            .nextTransition(Instant.ofEpochSecond(1_400_000_000L + random.nextInt(300_000_000)))
            .getInstant();
    long reach = Duration.ofMinutes(minutes + 120).toNanos();

    long start = windows.floor(TimeColumn.toNanos(change) - reach);
    while (start < TimeColumn.toNanos(change) + reach) {
      long next = windows.next(start);
      long last = windows.last(start);
      assertThat(last + 1).isGreaterThanOrEqualTo(windows.first(next));
      assertThat(windows.last(next)).isGreaterThanOrEqualTo(last);
      assertThat(windows.firstWith(last)).isLessThanOrEqualTo(start);
      assertThat(windows.firstWith(last + 1)).isGreaterThan(start);
      assertThat(windows.paneEnd(last)).isEqualTo(last + 1);
      assertThat(windows.paneEnd(windows.first(next) - 1)).isEqualTo(windows.first(next));
      start = next;
    }
  }
}
