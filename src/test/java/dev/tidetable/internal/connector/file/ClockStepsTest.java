package dev.tidetable.internal.connector.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Local times that step back, at midnight or where summer time ends, anywhere in a file. */
class ClockStepsTest {
  @ParameterizedTest
  @CsvSource({"UTC, 1, 1440, 1", "UTC, 15, 150, 20", "Europe/Berlin, 1, 3000, 1"})
  void midnightEndsItsDateHoweverLateThatShows(String zone, int minutes, int count, int meters) {
    Instant midnight = LocalDateTime.parse("2024-03-30T00:00").atZone(ZoneId.of(zone)).toInstant();
    List<Instant> times = series(midnight.plusSeconds(60L * minutes), minutes, count, meters);
    export(times, zone, true).hasTimes("--zone " + zone, text(times));
  }

  @Test
  void aBadRowIsRejectedOnceThoughTheFileIsReadTwice() {
    List<Instant> times = series(Instant.parse("2024-03-01T00:01:00Z"), 1, 1500, 1);
    String text = export(times, "UTC", true).forms().getFirst() + "\nbad,row";
    List<Rejected> bad = new ArrayList<>();
    assertThat(Reading.read(text, ReadOptions.DEFAULTS, Columns.all(), bad::add).times().toList())
        .isEqualTo(times);
    assertThat(bad).hasSize(1);
  }

  @Test
  void aMidnightThatStartsOneDateAndEndsAnotherIsRefused() {
    List<Instant> times = series(Instant.parse("2024-03-01T00:01:00Z"), 1, 1500, 1);
    List<List<String>> rows = new ArrayList<>(export(times, "UTC", true).rows());
    rows.addFirst(List.of("2024-03-01", "00:00"));
    new Export(List.of("Date", "Time"), rows).isRefused(null, "under the next date");
  }

  @Test
  void theNextMetersMidnightStartsItsDate() {
    List<Instant> times = new ArrayList<>();
    times.addAll(series(Instant.parse("2024-03-01T08:00:00Z"), 1, 960, 1));
    times.addAll(series(Instant.parse("2024-03-01T00:00:00Z"), 1, 1440, 1));
    export(times, "UTC", false).hasTimes(null, text(times));
  }

  @ParameterizedTest
  @CsvSource({
    "Europe/Berlin, 2026-10-24T00:00:00Z, 15, 1",
    "Europe/Berlin, 2026-10-24T00:00:00Z, 60, 1",
    "America/New_York, 2024-11-02T12:00:00Z, 30, 3"
  })
  void anHourThatComesTwiceAsSummerTimeEndsNeedsItsZone(
      String zone, Instant start, int minutes, int meters) {
    List<Instant> times = series(start, minutes, 48 * 60 / minutes, meters);
    Export export = export(times, zone, false);
    export.isRefused(null, "comes twice", "--zone", zone);
    export.hasTimes("--zone " + zone, text(times));
    export.hasTimes("--zone UTC", asWritten(export));
  }

  @ParameterizedTest
  @CsvSource({"2014-01-07", "2024-07-14"})
  void anHourThatComesTwiceOnAnotherNightIsReadAsItIs(String date) {
    String clocks = "01:30 02:00 02:30 02:00 02:30 03:00";
    Export export = Export.of("Date;Time" + (" " + clocks).replace(" ", "~" + date + ";"));
    export.hasTimes(null, asWritten(export));
  }

  private static List<Instant> series(Instant start, int minutes, int count, int meters) {
    return IntStream.range(0, count)
        .mapToObj(i -> start.plusSeconds(60L * minutes * i))
        .flatMap(time -> Collections.nCopies(meters, time).stream())
        .toList();
  }

  private static Export export(List<Instant> times, String zone, boolean midnightEnds) {
    return new Export(
        List.of("Date", "Time"),
        times.stream()
            .map(time -> LocalDateTime.ofInstant(time, ZoneId.of(zone)))
            .map(local ->
                List.of(
                    local.minusSeconds(midnightEnds ? 1 : 0).toLocalDate().toString(),
                    local.toLocalTime().toString()))
            .toList());
  }

  private static String text(List<Instant> times) {
    return times.stream().sorted().map(String::valueOf).collect(Collectors.joining(" "));
  }

  private static String asWritten(Export export) {
    return export.rows().stream()
        .map(row -> String.join("T", row))
        .sorted()
        .collect(Collectors.joining(" "));
  }
}
