package dev.tidetable.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidetable.internal.io.ScratchFile;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TimeSorterTest {
  private record Line(long time, long place, long number) {}

  private static Timetable at(long... times) {
    return Timetable.of(TimeColumn.ofNanos(times), Schema.EMPTY, List.of());
  }

  private static Batch batch(List<Line> lines) {
    Timetable rows =
        at(lines.stream().mapToLong(Line::time).toArray())
            .with("n", LongColumn.of(lines.stream().mapToLong(Line::number).toArray()));
    return new Batch(rows, lines.stream().mapToLong(Line::place).toArray());
  }

  /** The small budgets make many runs on disk, and merges of several passes. */
  @Property(seed = "1")
  void rowsComeBackAsAStableSortGivesThem(
      @ForAll long seed,
      @ForAll @IntRange(min = 8, max = 20) int budgetBits,
      @ForAll @IntRange(min = -1, max = 1) int trend,
      @ForAll boolean sorts) {
    Random random = new Random(seed);
    int jitter = 1 << random.nextInt(8);
    List<Line> lines = new ArrayList<>();
    for (int n = random.nextInt(3000); lines.size() < n; ) {
      long time = trend * lines.size() + random.nextInt(jitter);
      lines.add(new Line(time, random.nextInt(2), lines.size()));
    }
    List<Line> result = new ArrayList<>();
    try (TimeSorter sorter = new TimeSorter(sorts, 1L << budgetBits)) {
      for (int from = 0, to; from < lines.size(); from = to) {
        to = Math.min(lines.size(), from + random.nextInt(1 << random.nextInt(9)));
        sorter.add(batch(lines.subList(from, to)));
      }
      assertThat(sorter.rowCount()).isEqualTo(lines.size());
      for (Batch next = sorter.next(); next != null; next = sorter.next()) {
        for (int row = 0; row < next.size(); row++) {
          long number = next.rows().longs("n").getLong(row);
          result.add(new Line(next.rows().times().nanos(row), next.places()[row], number));
        }
      }
    }
    if (sorts) {
      lines.sort(Comparator.comparingLong(Line::time).thenComparingLong(Line::place));
    }
    assertThat(result).isEqualTo(lines);
  }

  /** As results are: in stretches that each reach a little way back. */
  @Test
  void nearlySortedRowsComeBackSortedFromMoreRunsThanOneMergeCouldHold() {
    List<Line> lines = new ArrayList<>();
    for (int n = 0; n < 60_000; n++) {
      lines.add(new Line(n / 100 * 100 + n % 10 * 10 + n % 100 / 10, 0, n));
    }
    List<Long> numbers = new ArrayList<>();
    try (TimeSorter sorter = new TimeSorter(true, 1 << 15)) {
      for (int from = 0; from < lines.size(); from += 10) {
        sorter.add(batch(lines.subList(from, from + 10)));
      }
      for (Batch next = sorter.next(); next != null; next = sorter.next()) {
        next.rows().longs("n").stream().forEach(numbers::add);
      }
    }
    lines.sort(Comparator.comparingLong(Line::time));
    assertThat(numbers).isEqualTo(lines.stream().map(Line::number).toList());
  }

  /** It reads one row ahead, so most rows are still in the file when that is closed under it. */
  @Test
  void aReadThatFailedIsNeverFollowedByACleanEnd() {
    ScratchFile file = new ScratchFile();
    try (TimeSorter sorter = new TimeSorter(true, 1, () -> file)) {
      addRows(sorter);
      assertThat(sorter.next().rows()).isEqualTo(at(0));
      file.close();
      assertFailsForGood(sorter);
    }
  }

  @Test
  void aWriteThatFailedIsNeverFollowedByACleanEnd() {
    ScratchFile file = new ScratchFile();
    file.close();
    try (TimeSorter sorter = new TimeSorter(true, 1, () -> file)) {
      sorter.add(Batch.numbered(at(0), 0));
      assertFailsForGood(sorter);
    }
  }

  private static void addRows(TimeSorter sorter) {
    for (int time = 0; time < 100; time++) {
      sorter.add(Batch.numbered(at(time), time));
    }
  }

  private static void assertFailsForGood(TimeSorter sorter) {
    Throwable failure =
        catchThrowable(() -> {
          while (sorter.next() != null) {
            // Rows that were read ahead still come.
          }
        });
    assertThat(failure)
        .isInstanceOf(TidetableException.class)
        .hasMessageContaining("cannot use a temporary file");
    for (int again = 0; again < 3; again++) {
      assertThatThrownBy(sorter::next)
          .hasMessageContaining("rows were lost")
          .cause()
          .isSameAs(failure);
    }
  }

  @Test
  void everyBatchHasTheColumnsOfAll() {
    try (TimeSorter sorter = new TimeSorter(true, 1)) {
      sorter.add(Batch.numbered(at(1).with("x", LongColumn.of(7)), 0));
      sorter.add(
          Batch.numbered(at(2).with("x", DoubleColumn.of(.5)).with("s", TextColumn.of("a")), 1));
      assertThat(sorter.next().rows())
          .isEqualTo(at(1).with("x", DoubleColumn.of(7)).with("s", TextColumn.of((String) null)));
    }
  }

  /** Each table has the one kind of value, or has none under any type. */
  @Property(seed = "1", tries = 200)
  void aColumnWithNoValueHasNoSayInTheType(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 16) int budgetBits) {
    Random random = new Random(seed);
    List<Object> cells = new ArrayList<>();
    List<Object> result = new ArrayList<>();
    Object value = List.of(9007199254740993L, 0.5, "a", true).get(random.nextInt(4));
    try (TimeSorter sorter = new TimeSorter(true, 1L << budgetBits)) {
      for (int row = 0; row < 20; row++) {
        Object cell = random.nextInt(4) == 0 ? value : null;
        ColumnType type =
            cell == null
                ? List.of(
                        ColumnType.LONG,
                        ColumnType.DOUBLE,
                        ColumnType.BOOLEAN,
                        ColumnType.TEXT,
                        ColumnType.TIME)
                    .get(random.nextInt(5))
                : ColumnType.of(cell);
        sorter.add(Batch.numbered(at(-row).with("x", Column.repeat(type, cell, 1)), row));
        cells.add(0, cell);
      }
      for (Batch next = sorter.next(); next != null; next = sorter.next()) {
        result.addAll(next.rows().column("x").toList());
      }
    }
    assertThat(result).isEqualTo(cells);
  }

  @Test
  void aWholeNumberThatWideningWouldChangeIsAnErrorBeforeAnyRow() {
    try (TimeSorter sorter = new TimeSorter()) {
      sorter.add(Batch.numbered(at(9).with("x", LongColumn.of(9007199254740993L)), 0));
      sorter.add(Batch.numbered(at(1).with("x", DoubleColumn.of(.5)), 1));
      assertThatThrownBy(sorter::next).hasMessageContainingAll("\"x\"", "9007199254740993");
    }
  }
}
