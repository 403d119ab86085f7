package dev.tidetable.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.internal.chain.ValueRows;
import dev.tidetable.internal.format.csv.CsvPrinter;
import dev.tidetable.internal.format.json.JsonEncoder;
import dev.tidetable.internal.format.table.AlignedOutput;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import dev.tidetable.testing.RandomDecimals;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Decimals and arrays on their way from an input to an output. */
class EveryTypeTest {
  private record Same() implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      return window;
    }
  }

  private static Timetable shuffled(Random random, int size) {
    List<double[]> arrays =
        Stream.generate(
                () -> random.nextInt(5) == 0 ? null : random.doubles(random.nextInt(4)).toArray())
            .limit(size)
            .toList();
    List<Long> times = new ArrayList<>(LongStream.range(0, size).boxed().toList());
    Collections.shuffle(times, random);
    return Timetable.builder()
        .times(times.stream().map(Instant::ofEpochSecond).toList())
        .column("a", RandomDecimals.of(random, size, 38).column())
        .column("samples", Column.of(ColumnType.DOUBLE_ARRAY, arrays))
        .longs("n", random.longs(size).toArray())
        .column("b", RandomDecimals.of(random, size, 18).column())
        .build();
  }

  @Property(seed = "1", tries = 50)
  void theyComeBackFromASortOnDisk(@ForAll long seed) {
    Timetable given = shuffled(new Random(seed), 200);
    List<Timetable> sorted = new ArrayList<>();
    try (TimeSorter sorter = new TimeSorter(true, 1 << 12)) {
      for (int from = 0; from < given.rowCount(); from += 10) {
        sorter.add(Batch.numbered(given.slice(from, from + 10), from));
      }
      for (Batch next = sorter.next(); next != null; next = sorter.next()) {
        sorted.add(next.rows());
      }
    }
    assertThat(Timetable.concat(sorted)).isEqualTo(given.sortByTime());
  }

  @Property(seed = "1", tries = 30)
  void theyComeBackFromWaitingForTheirWindow(@ForAll long seed) {
    Timetable given = shuffled(new Random(seed), 100);
    InMemoryStream in = InMemoryStream.create();
    InMemoryStream out = InMemoryStream.create();
    in.writeTimetable(given);
    try (EventStreamProcessor processor =
        EventStreamProcessor.builder(in, new Same()).rows(7).output(out).build()) {
      processor.runToEnd();
    }
    assertThat(out.rows(100).readTimetable()).isEqualTo(given.sortByTime());
  }

  @Test
  void theSorterWeighsArraysByTheirLength() {
    assertThat(
            Batches.weight(
                Timetable.builder()
                    .times(Instant.EPOCH)
                    .doubleArrays("x", new double[1000])
                    .build()))
        .isBetween(8000L, 8100L);
  }

  @Test
  void equalDecimalsAreOneGroupWhateverTheirScale() {
    Column[] columns = {
      DecimalColumn.of(
          new BigDecimal("100.00"), new BigDecimal("100"), new BigDecimal("0.000000010"))
    };
    assertThat(GroupId.cells(columns, 0)).isEqualTo(GroupId.cells(columns, 1));
    assertThat(GroupId.of(GroupId.cells(columns, 0))).isEqualTo(GroupId.of(100L));
    assertThat(GroupId.of(columns[0].get(2))).isEqualTo("0.00000001");
  }

  @Test
  void theyAreCellsOfUsersRecords() {
    record Trade(BigDecimal price, double[] depth) {}
    ValueRows rows = new ValueRows(Set.of());
    rows.add(new Trade(new BigDecimal("0.10"), null));
    rows.add(new Trade(new BigDecimal("7"), null));
    Timetable table = rows.build(TimeColumn.ofNanos(0, 1));
    assertThat(table.column("price")).hasToString("decimal[0.10, 7]");
    assertThat(table.schema().type("depth")).isEqualTo(ColumnType.DOUBLE_ARRAY);
  }

  @Property(seed = "1", tries = 200)
  void aDecimalIsPrintedInPlainDigitsWithItsScale(@ForAll long seed) {
    RandomDecimals given = RandomDecimals.of(new Random(seed), 10, 38);
    Timetable table =
        Timetable.builder()
            .every(Duration.ZERO, Instant.EPOCH)
            .column("x", given.column().toDecimals())
            .build();
    for (int row = 0; row < table.rowCount(); row++) {
      BigDecimal value = given.values().get(row);
      assertThat(json(table, row))
          .isEqualTo("{\"x\":" + (value == null ? null : value.toPlainString()) + "}");
      assertThat(csv(table.slice(row, row + 1)))
          .endsWith("," + (value == null ? "" : value.toPlainString()) + "\n");
    }
  }

  @Test
  void anArrayIsPrintedAsJson() {
    Timetable table =
        Timetable.builder()
            .times(Instant.EPOCH)
            .doubleArrays("x", new double[] {1, -0.25, Double.NaN})
            .doubleArrays("y", new double[0])
            .build();
    assertThat(json(table, 0)).isEqualTo("{\"x\":[1.0,-0.25,\"NaN\"],\"y\":[]}");
    assertThat(AlignedOutput.preview(table, ZoneOffset.UTC)).contains("[1.0,-0.25,");
    assertThat(csv(table)).endsWith(",\"[1.0,-0.25,\"\"NaN\"\"]\",[]\n");
  }

  private static String json(Timetable table, int row) {
    ByteSink out = new ByteSink();
    JsonEncoder.forRecord(ZoneOffset.UTC, null).encode(table, row, out);
    return out.toString();
  }

  private static String csv(Timetable table) {
    ByteSink out = new ByteSink();
    new CsvPrinter(',', ZoneOffset.UTC, false).rows(table, table.columnNames(), out);
    return out.toString();
  }
}
