package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The night on which clocks go back, in the orders in which programs write its rows. */
class RepeatedHoursTest {
  private static final String BERLIN = "--zone Europe/Berlin";
  private static final long CHANGE = Instant.parse("2024-10-27T01:00:00Z").getEpochSecond();

  private record Row(long second, int meter) {
    LocalDateTime local() {
      return LocalDateTime.ofInstant(Instant.ofEpochSecond(second), ZoneId.of("Europe/Berlin"));
    }
  }

  enum Sorting {
    TIME(Comparator.comparing(Row::second)),
    METER(Comparator.comparing(Row::meter)),
    LOCAL_TIME(Comparator.comparing(Row::local)),
    LOCAL_TIME_THEN_METER(Comparator.comparing(Row::local).thenComparing(Row::meter)),
    METER_THEN_LOCAL_TIME(Comparator.comparing(Row::meter).thenComparing(Row::local));

    private final Comparator<Row> order;

    Sorting(Comparator<Row> order) {
      this.order = order;
    }
  }

  @Test
  void rowsSortedByLocalTimeComeInPairs() {
    assertOrder(
        "time;x ~ 01:30;1 ~ 02:00;2 ~ 02:00;4 ~ 02:30;8 ~ 02:30;16 ~ 03:00;32",
        List.of(1L, 2L, 8L, 4L, 16L, 32L),
        List.of(-90L, -60L, -30L, 0L, 30L, 60L));
  }

  @Test
  void metersNeedNotAllReportEachTime() {
    Export export =
        night(
            "time;m;x ~ 01:30;a;1 ~ 02:00;a;2 ~ 02:00;b;20 ~ 02:30;a;3 ~ 02:00;a;4 ~ 02:00;b;40"
                + " ~ 02:30;a;5 ~ 03:00;a;6");
    for (String text : export.forms()) {
      // The option is only for rows that their order does not place.
      for (String options : List.of(BERLIN, BERLIN + " --repeated-hour first")) {
        Timetable rows = read(text, Export.options(options));
        assertThat(rows.where(r -> r.time().getEpochSecond() >= CHANGE).column("x").toList())
            .as(text)
            .containsExactlyInAnyOrder(4L, 40L, 5L, 6L);
      }
    }
  }

  @Test
  void anOrderThatSaysNothingIsRefused() {
    night("time;x ~ 01:30;1 ~ 02:30;2 ~ 02:00;3 ~ 02:45;4 ~ 02:15;5 ~ 03:00;6")
        .isRefused(BERLIN, "occurs twice", "offsets", "if all such times are of one hour");
  }

  @Test
  void aColumnOfEndsIsNotGuessedAt() {
    String text = "start,end\n2024-10-27 01:00,2024-10-27 02:00\n";
    assertThatThrownBy(() -> read(text, Export.options(BERLIN)))
        .hasMessageContainingAll("\"end\"", "occurs twice", "--schema");
  }

  @Property(tries = 400, seed = "11")
  void everyRowGetsItsOwnHourOrTheFileIsRefused(
      @ForAll Sorting sorting,
      @ForAll @IntRange(min = 1, max = 4) int perHour,
      @ForAll @IntRange(min = 1, max = 3) int meters,
      @ForAll @IntRange(min = 0, max = 3) int hoursBefore,
      @ForAll @IntRange(min = 1, max = 3) int hoursAfter) {
    // With no row outside the two hours, a second meter looks like the second hour.
    Assume.that(hoursBefore > 1 || hoursAfter > 1);
    List<Row> rows = new ArrayList<>();
    for (int step = -hoursBefore * perHour; step < hoursAfter * perHour; step++) {
      for (int meter = 0; meter < meters; meter++) {
        rows.add(new Row(CHANGE + step * 3600L / perHour, meter));
      }
    }
    rows.sort(sorting.order);
    Export export =
        new Export(
            List.of("time", "meter", "truth"),
            rows.stream()
                .map(row ->
                    List.of(
                        row.local().toString(), "m" + row.meter(), row.second() + "" + row.meter()))
                .toList());
    for (String text : export.forms()) {
      try {
        Timetable table = read(text, Export.options(BERLIN + " --time time"));
        assertThat(
                table.times().toList().stream().map(t -> ((Instant) t).getEpochSecond()).toList())
            .as(text)
            .hasSameSizeAs(rows)
            .isEqualTo(table.column("truth").toList().stream().map(t -> (Long) t / 10).toList());
      } catch (TidetableException e) {
        assertThat(e).hasMessageContaining("occurs twice");
        // With rows on both sides, the order always tells.
        assertThat(hoursBefore > 1 && hoursAfter > 1).as(text).isFalse();
      }
    }
  }

  private static Export night(String table) {
    return Export.of(table.replace("~ ", "~ 2024-10-27 "));
  }

  private static void assertOrder(String table, List<Long> values, List<Long> minutes) {
    for (String text : night(table).forms()) {
      Timetable rows = read(text, Export.options(BERLIN));
      assertThat(rows.column("x").toList()).as(text).isEqualTo(values);
      assertThat(rows.times().toList())
          .map(time -> (((Instant) time).getEpochSecond() - CHANGE) / 60)
          .isEqualTo(minutes);
    }
  }
}
