package dev.tidetable.order;

import static dev.tidetable.order.SumRun.LONG_AGO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Stats;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.options.Late;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.RunListener;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Order and windows in runs over rows that are there already. */
class PresentRowsIT {
  @TempDir Path dir;

  /** A slow sink, as seen from the source: what follows it takes its time. */
  record Slow() implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      Await.sleep(Duration.ofMillis(2));
      return window;
    }
  }

  @Test
  void theLastShortWindowRunsAtTheEnd() {
    SumRun run = new SumRun(dir, 1);
    run.produce(1050, i -> run.event(0, LONG_AGO + i, null, i + 1));
    RunSummary summary = SumRun.toEnd(run.cumsum().rows(100));
    assertThat(run.sums(0)).isEqualTo(SumRun.triangular(1050));
    assertThat(summary.toString()).isEqualTo("1,050 rows in, 1,050 out, 11 windows");
  }

  @Test
  void aBackfillOfDifferentYearsHasNoLateRowAndStaysInKafka() {
    SumRun run = new SumRun(dir, 4);
    int each = 200_000;
    // The earliest year is in the last partition, and an open transaction makes that slow to start.
    for (int year = 1; year < 4; year++) {
      int first = year * each;
      int partition = 3 - year;
      run.produce(
          each,
          i ->
              run.event(
                  partition, LONG_AGO - (4L * each - first - i) * 150_000, null, first + i + 1));
    }
    AtomicLong mostWaiting = new AtomicLong();
    try (KafkaFixture.Transaction slow =
            run.broker.produceOpen(
                IntStream.range(0, each)
                    .mapToObj(i -> run.event(3, LONG_AGO - (4L * each - i) * 150_000, null, i + 1))
                    .toList());
        EventStreamProcessor processor =
            run.of(new Slow())
                .then(new Cumsum("R"))
                .rows(1000)
                .parallelism(2)
                .late(Late.FAIL)
                .listener(
                    new RunListener() {
                      @Override
                      public void status(RunSummary soFar) {
                        mostWaiting.accumulateAndGet(soFar.waiting(), Math::max);
                      }
                    })
                .build()
                .start()) {
      Await.sleep(Duration.ofSeconds(3));
      assertThat(processor.summary().rowsOut()).isZero();
      slow.commit();
      Await.until(() -> processor.summary().rowsOut() == 4L * each, "all results");
    }
    assertThat(run.sums(4 * each)).isEqualTo(SumRun.triangular(4 * each));
    // With no pausing, all 600,000 rows of the other partitions would wait.
    assertThat(mostWaiting.get()).isBetween(1L, 300_000L);
  }

  @Test
  void aRowOlderThanItsGroupsLastIsLateAfterARestartToo() {
    SumRun run = new SumRun(dir, 1);
    run.produce(3, i -> run.event(0, LONG_AGO + 3_600_000L * i, "a", 1));
    assertThat(SumRun.toEnd(run.cumsum()).late()).isZero();

    run.produce(1, i -> run.event(0, LONG_AGO + 3_600_000, "a", 100));
    RunSummary summary = SumRun.toEnd(run.cumsum());
    assertThat(run.sums(0)).containsExactly(1L, 2L, 3L, 103L);
    assertThat(summary.late()).isEqualTo(1);
    assertThat(summary.toString()).contains("--max-delay 1h would have been enough");
    assertThat(run.notices).anyMatch(notice -> notice.contains("2024-01-01T01:00:00Z is late"));
  }

  @Test
  void aRowOfAClosedTimeWindowIsRejectedWithItsBytesIntact() {
    SumRun run = new SumRun(dir, 1);
    run.produce(2, i -> run.event(0, LONG_AGO + 60_000L * i, "a", 1));
    assertThat(SumRun.toEnd(run.cumsum().duration(Duration.ofMinutes(1))).openWindows())
        .isEqualTo(1);

    String late = "{ \"R\": 7, \"unread\": [1, 2] }";
    run.produce(1, i -> KafkaFixture.event(run.input, 0, LONG_AGO + 1, "a", late));
    assertThat(SumRun.toEnd(run.cumsum().duration(Duration.ofMinutes(1))).rejected()).isEqualTo(1);
    assertThat(run.sums(0)).containsExactly(1L);
    assertThat(run.broker.readCommitted(run.output + ".rejected"))
        .singleElement()
        .satisfies(record -> {
          assertThat(KafkaFixture.text(record.value())).isEqualTo(late);
          assertThat(KafkaFixture.text(record.headers().lastHeader("tidetable-offset").value()))
              .isEqualTo("2");
          assertThat(KafkaFixture.text(record.headers().lastHeader("tidetable-reason").value()))
              .startsWith("late");
        });
  }

  @Test
  void rowsWithOneTimestampComeByPartitionThenOffset() {
    for (int parallelism : List.of(1, 3)) {
      SumRun run = new SumRun(dir, 4);
      run.produce(4000, i -> run.event(3 - i % 4, LONG_AGO, null, (3 - i % 4) * 1000 + i / 4 + 1));
      SumRun.toEnd(run.cumsum().rows(7).parallelism(parallelism));
      assertThat(run.sums(0)).isEqualTo(SumRun.triangular(4000));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "7, 4", "1000, 1", "1000, 4"})
  void sumsDependOnNeitherWindowsNorParallelismNorTheKindOfStream(int rows, int parallelism)
      throws IOException {
    Random random = new Random(12);
    long[] values = random.longs(3000, -1000, 1000).toArray();
    Map<String, List<Long>> expected = new TreeMap<>();
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      List<Long> sums = expected.computeIfAbsent("k" + i % 9, key -> new ArrayList<>());
      sums.add(values[i] + (sums.isEmpty() ? 0 : sums.get(sums.size() - 1)));
      lines.add(Instant.ofEpochMilli(LONG_AGO + 100L * i) + ",k" + i % 9 + "," + values[i]);
    }
    SumRun run = new SumRun(dir, 4);
    run.produce(
        values.length,
        i -> run.event(random.nextInt(4), LONG_AGO + 100L * i, "k" + i % 9, values[i]));
    SumRun.toEnd(run.cumsum().rows(rows).groupBy("key").parallelism(parallelism));
    assertThat(run.byKey("sum", 0)).isEqualTo(expected);

    Collections.shuffle(lines, random);
    lines.add(0, "time,key,R");
    FileStream file = FileStream.of(Files.write(dir.resolve("rows.csv"), lines));
    for (EventStream input :
        List.of(
            file,
            KafkaStream.of(run.broker.bootstrap(), run.input),
            InMemoryStream.of(
                FileStream.of(dir.resolve("rows.csv")).rows(values.length).readTimetable()))) {
      InMemoryStream results = InMemoryStream.create().rows(2 * values.length);
      SumRun.toEnd(
          EventStreamProcessor.builder(input, new Cumsum("R"))
              .rows(rows)
              .groupBy("key")
              .output(results));
      Timetable table = results.readTimetable();
      assertThat(table).as("in time order, whatever the groups").isEqualTo(table.sortByTime());
      Map<String, List<Long>> sums = new TreeMap<>();
      table.forEach(row ->
          sums.computeIfAbsent(row.getText("key"), key -> new ArrayList<>())
              .add(row.getLong("sum")));
      assertThat(sums).isEqualTo(expected);
    }
  }

  @Test
  void daysFollowTheZonesClock() {
    SumRun run = new SumRun(dir, 1);
    long start = Instant.parse("2024-03-29T23:00:00Z").toEpochMilli();
    run.produce(215 * 96, i -> run.event(0, start + 900_000L * i, null, 1));
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    SumRun.toEnd(
        run.of(
                new Stats("R"),
                KafkaStream.of(run.broker.bootstrap(), run.input)
                    .options(ReadOptions.DEFAULTS.withZone(berlin)))
            .duration(Duration.ofDays(1)));

    Map<String, Long> unusual = new TreeMap<>();
    run.broker
        .readCommitted(run.output)
        .forEach(record ->
            unusual.put(
                Instant.ofEpochMilli(record.timestamp())
                    .atZone(berlin)
                    .toLocalDateTime()
                    .toString(),
                SumRun.field("count", List.of(record)).get(0)));
    assertThat(unusual).hasSize(214);
    unusual.values().removeIf(count -> count == 96);
    assertThat(unusual).isEqualTo(Map.of("2024-03-31T00:00", 92L, "2024-10-27T00:00", 100L));
  }

  @Test
  void countedWindowsLeaveTheRestInKafka() {
    SumRun run = new SumRun(dir, 4);
    run.produce(1_000_000, i -> run.event(i % 4, LONG_AGO + 10L * i, null, i + 1));
    long rowsRead = 0;
    for (int call = 1; call <= 2; call++) {
      try (EventStreamProcessor processor = run.cumsum().rows(100).build()) {
        RunSummary summary = processor.execute(3);
        assertThat(summary.windows()).isEqualTo(3);
        rowsRead += summary.rowsIn();
      }
      assertThat(run.sums(0)).isEqualTo(SumRun.triangular(300 * call));
    }
    assertThat(rowsRead).isLessThan(10_000);
  }

  @Test
  void inArrivalOrderNothingWaitsAndNothingIsLate() {
    SumRun run = new SumRun(dir, 1);
    run.produce(5, i -> run.event(0, LONG_AGO - 60_000L * i, null, i + 1));
    KafkaStream asTheyCome =
        KafkaStream.of(run.broker.bootstrap(), run.input)
            .options(ReadOptions.DEFAULTS.withOrder(Order.ARRIVAL));
    try (EventStreamProcessor processor =
        run.of(new Cumsum("R"), asTheyCome).rows(1).maxDelay(Duration.ofHours(1)).build().start()) {
      assertThat(run.sums(5)).isEqualTo(SumRun.triangular(5));
      assertThat(processor.stop().late()).isZero();
    }
  }
}
