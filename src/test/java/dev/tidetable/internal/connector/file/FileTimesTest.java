package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.read;
import static dev.tidetable.internal.connector.file.Reading.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.RepeatedHour;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileTimesTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final ReadOptions IN_BERLIN = ReadOptions.DEFAULTS.withZone(BERLIN);

  private static String file(String... times) {
    return "time,x\n" + String.join(",1\n", times) + ",1\n";
  }

  @Test
  void oneDateThatReadsOneWaySettlesAllTheOthers() {
    String doubtful = "03/04/2021,1\n".repeat(150_000);
    assertThat(times(read("day,x\n" + doubtful + "13/04/2021,1\n").first(1)))
        .containsExactly("2021-04-03T00:00:00Z");
    assertThat(times(read("day,x\n" + doubtful + "04/13/2021,1\n").first(1)))
        .containsExactly("2021-03-04T00:00:00Z");
    assertThat(times(read("{\"day\":\"03/04/2021\"}\n{\"day\":\"04/13/2021\"}")))
        .containsExactly("2021-03-04T00:00:00Z", "2021-04-13T00:00:00Z");
  }

  @Test
  void datesThatFitBothWaysNeedAFormat() {
    String text = file("03/04/2021 10:00", "03/05/2021 9:00");
    assertThatThrownBy(() -> read(text)).hasMessageContaining("--time-format 'd/M/yyyy H:mm'");
    assertThat(times(read(text, ReadOptions.DEFAULTS.withTimeFormat("d/M/yyyy H:mm"))))
        .containsExactly("2021-04-03T10:00:00Z", "2021-05-03T09:00:00Z");
  }

  @Test
  void datesThatFitNeitherWayAreNotMixed() {
    assertThatThrownBy(() -> read(file("13/04/2021", "04/14/2021")))
        .hasMessageContainingAll("line 3", "04/14/2021");
  }

  @Test
  void epochNumbersAndTextCanBeMixedAndEachIsExact() {
    String[] cells = {"1700000000.123456789", "1700000001123", "\"2023-11-14T22:13:22.5Z\""};
    String json = "{\"ts\":" + String.join("}\n{\"ts\":", cells) + "}";
    for (String text : List.of(file(cells), json)) {
      assertThat(times(read(text)))
          .containsExactly(
              "2023-11-14T22:13:20.123456789Z",
              "2023-11-14T22:13:21.123Z",
              "2023-11-14T22:13:22.500Z");
    }
  }

  @Test
  void aFileWithNoTimesNamesTheOption() {
    for (String text : List.of("a,b\n1,2\n", "a,b\nx,y\n", "{\"a\":1}", file("0", "0.5"))) {
      assertThatThrownBy(() -> read(text)).hasMessageContaining("--time");
    }
    assertThat(times(read(file("0", "0.5"), ReadOptions.DEFAULTS.withTime("Time"))))
        .containsExactly("1970-01-01T00:00:00Z", "1970-01-01T00:00:00.500Z");
  }

  @Test
  void aSpreadsheetsDayNumbersAreNotTakenForSeconds() {
    String text = file("45292", "45292.75");
    assertThatThrownBy(() -> read(text, ReadOptions.DEFAULTS.withTime("time")))
        .hasMessageContaining("--time-format excel");
    assertThat(times(read(text, ReadOptions.DEFAULTS.withTimeFormat("excel"))))
        .containsExactly("2024-01-01T00:00:00Z", "2024-01-01T18:00:00Z");
  }

  @Test
  void aClockColumnJoinsTheDateOnlyIfItsNameSaysSoOrTheUserDoes() {
    String text = "day,lap time\n03/04/2021,01:30\n";
    ReadOptions dayFirst = ReadOptions.DEFAULTS.withTimeFormat("d/M/yyyy");
    assertThat(read(text, dayFirst).column("lap time").get(0)).isEqualTo("01:30");
    for (String format : List.of("d/M/yyyy", "d/M/yyyy HH:mm")) {
      assertThat(times(read(text, dayFirst.withTimeFormat(format).withTime("day,lap time"))))
          .containsExactly("2021-04-03T01:30:00Z");
    }
  }

  @ParameterizedTest
  @CsvSource({"15,1,false", "15,2,true", "60,1,false", "60,1,true", "60,3,false", "1,400,false"})
  void theOrderOfRowsTellsTheRepeatedHoursApart(int minutes, int sensors, boolean newestFirst) {
    List<String> rows = new ArrayList<>();
    Instant start = Instant.parse("2024-10-26T22:00:00Z");
    for (int minute = 0; minute < 300; minute += minutes) {
      Instant time = start.plusSeconds(60L * minute);
      String row = time.atZone(BERLIN).toLocalDateTime() + ":00," + time.getEpochSecond();
      rows.addAll(Collections.nCopies(sensors, row));
    }
    if (newestFirst) {
      Collections.reverse(rows);
    }
    Timetable table = read("time,truth\n" + String.join("\n", rows), IN_BERLIN);
    assertThat(table.rowCount()).isEqualTo(rows.size());
    assertThat(table.where(r -> !r.get("truth").equals(r.time().getEpochSecond())).isEmpty())
        .isTrue();
  }

  @Test
  void aLoneTimeInTheRepeatedHourNeedsSaying() {
    String text = file("2024-10-27 01:00", "2024-10-27 02:30", "2024-10-27 04:00");
    assertThatThrownBy(() -> read(text, IN_BERLIN))
        .hasMessageContainingAll("line 3", "--repeated-hour");
    assertThat(times(read(text, IN_BERLIN.withRepeatedHour(RepeatedHour.SECOND))))
        .contains("2024-10-27T01:30:00Z");
  }

  @Test
  void aTimeThatTheClocksSkipIsABadRow() {
    assertThatThrownBy(() -> read(file("2024-03-31 01:30", "2024-03-31 02:30"), IN_BERLIN))
        .hasMessageContainingAll("line 3", "skip", "--zone +01:00");
  }

  @Test
  void rowsComeInTimeOrderWithTiesInFileOrder() {
    String text = "time,x\n2024-01-02,1\n2024-01-01,2\n2024-01-02,3\n2024-01-01,4\n";
    assertThat(read(text).column("x").toList()).containsExactly(2L, 4L, 1L, 3L);
    assertThat(read(text, ReadOptions.DEFAULTS.withOrder(Order.ARRIVAL)).column("x").toList())
        .containsExactly(1L, 2L, 3L, 4L);
  }
}
