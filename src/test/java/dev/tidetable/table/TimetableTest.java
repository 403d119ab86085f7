package dev.tidetable.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TimetableTest {
  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
  private static final Timetable READINGS =
      Timetable.builder()
          .every(Duration.ofSeconds(1), START)
          .longs("R", 3, 1, 2)
          .doubles("temp", 20.5, 21, 22)
          .text("key", "a", "b", "a")
          .build();

  @Test
  void printsAsATable() {
    assertThat(READINGS.first(2).toString())
        .isEqualTo(
            """
            timestamp             R  temp  key
            2024-01-01T00:00:00Z  3  20.5  a
            2024-01-01T00:00:01Z  1  21.0  b
            """);
  }

  @Test
  void rowsAndColumnsBuildTheSameTable() {
    TimetableBuilder byRows = Timetable.builder();
    READINGS.forEach(row -> byRows.row(row.time(), row.toMap()));
    assertThat(byRows.build()).isEqualTo(READINGS);
  }

  @Test
  void operationsLeaveTheirInputUnchanged() {
    String before = READINGS.toString();
    assertThat(READINGS.with("R", LongColumn.of(7, 8, 9)).longs("R").toList())
        .containsExactly(7L, 8L, 9L);
    assertThat(READINGS.where(row -> row.getLong("R") > 1).text("key").toList())
        .containsExactly("a", "a");
    assertThat(READINGS.where(BooleanColumn.of(false, true, false)).row(0).getDouble("R"))
        .isEqualTo(1.0);
    assertThat(READINGS.select("key", "R").columnNames()).containsExactly("key", "R");
    assertThat(READINGS.withOnly("sum", LongColumn.of(3, 4, 6)).columnNames())
        .containsExactly("key", "sum");
    assertThat(READINGS.toString()).isEqualTo(before);
  }

  @Test
  void joiningWidensNumbersAddsColumnsAndKeepsTheKeyLast() {
    Timetable later =
        Timetable.builder()
            .times(START.plusSeconds(9))
            .doubles("R", 0.5)
            .booleans("ok", true)
            .text("key", "c")
            .build();
    Timetable joined = Timetable.empty().concat(READINGS.last(1)).concat(later);
    assertThat(joined.columnNames()).containsExactly("R", "temp", "ok", "key");
    assertThat(joined.column("R").toList()).containsExactly(2.0, 0.5);
    assertThat(joined.column("temp").toList()).containsExactly(22.0, null);
    assertThat(joined.column("ok").toList()).containsExactly(null, true);
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> READINGS.column("tmep"))
        .hasMessage("no column \"tmep\"; did you mean \"temp\"? The columns are: R, temp, key");
    assertThatThrownBy(() -> READINGS.doubles("key"))
        .hasMessageContaining("\"key\"")
        .hasMessageContaining("text");
    assertThatThrownBy(() -> READINGS.with("x", LongColumn.of(1)))
        .hasMessage("\"x\" has 1 cells, but the table has 3 rows");
    assertThatThrownBy(() -> READINGS.with("timestamp", LongColumn.of(1, 2, 3)))
        .hasMessageContaining("another name");
    assertThatThrownBy(() -> READINGS.concat(READINGS.with("R", TextColumn.of("x", "y", "z"))))
        .hasMessageContaining("long in some rows and text in others");
    assertThatThrownBy(() -> TimeColumn.of(Instant.parse("2262-01-01T00:00:00Z")))
        .hasMessageContaining("1678 to 2261");
  }

  @Test
  void aWindowKnowsItsGroupAndPutsItBackInResults() {
    Window window =
        Window.ofTime(
            READINGS.take(new int[] {0, 2}), List.of("key"), START, START.plusSeconds(60));
    assertThat(window.group()).isEqualTo(Map.of("key", "a"));
    assertThat(window.withGroupColumns(window.summary(1).with("n", LongColumn.of(2))))
        .isEqualTo(Timetable.builder().times(START).text("key", "a").longs("n", 2).build());
    assertThat(Window.of(READINGS).summary(1).times().instant(0)).isEqualTo(START.plusSeconds(2));
  }

  @Property(seed = "11")
  void sortingByTimeIsStable(
      @ForAll List<@net.jqwik.api.constraints.LongRange(min = -5, max = 5) Long> seconds) {
    Timetable table =
        Timetable.builder()
            .times(seconds.stream().map(START::plusSeconds).toList())
            .longs("line", LongStream.range(0, seconds.size()).toArray())
            .build();
    List<Long> expected =
        LongStream.range(0, seconds.size())
            .boxed()
            .sorted(Comparator.comparing(line -> seconds.get(line.intValue())))
            .toList();
    assertThat(table.sortByTime().longs("line").stream().boxed().toList()).isEqualTo(expected);
  }
}
