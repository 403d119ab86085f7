package dev.tidetable.order;

import static dev.tidetable.order.SumRun.LONG_AGO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Diff;
import dev.tidetable.builtin.Stats;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows that are in a topic when a run starts give what they would as a file. */
class BacklogIT {
  private static final int FIRST = 72_000;
  private static final int SECOND = 3600;

  @TempDir Path dir;

  /** Two hours of one device, and then the first hour of another. Values rise with the time. */
  private SumRun twoDevices() {
    SumRun run = new SumRun(dir, 1);
    run.produce(FIRST, i -> run.event(0, LONG_AGO + 100L * i, "first", 100L * i));
    run.produce(SECOND, i -> run.event(0, LONG_AGO + 1000L * i + 50, "second", 1000L * i + 50));
    return run;
  }

  private static List<Long> sortedValues() {
    return LongStream.concat(
            LongStream.range(0, FIRST).map(i -> 100 * i),
            LongStream.range(0, SECOND).map(i -> 1000 * i + 50))
        .sorted()
        .boxed()
        .toList();
  }

  private static Timetable inMemory(ProcessorBuilder builder) {
    InMemoryStream results = InMemoryStream.create().rows(1_000_000);
    assertThat(SumRun.toEnd(builder.output(results)).late()).isZero();
    return results.readTimetable();
  }

  @Test
  void devicesThatWereLoadedOneAfterAnotherShareTheirWindows() {
    SumRun run = twoDevices();
    Duration tenMinutes = Duration.ofMinutes(10);
    List<Long> counts = IntStream.range(0, 12).mapToObj(i -> i < 6 ? 6600L : 6000L).toList();

    assertThat(SumRun.drain(run.of(new Stats("R")).duration(tenMinutes)).late()).isZero();
    assertThat(run.results("count")).isEqualTo(counts);

    Timetable plain =
        inMemory(EventStreamProcessor.builder(run.topic(), new Stats("R")).duration(tenMinutes));
    assertThat(plain.longs("count").toList()).isEqualTo(counts);

    try (KafkaStream reader = run.topic().duration(tenMinutes).timeout(Duration.ZERO)) {
      assertThat(reader.preview().rowCount()).isEqualTo(8);
      assertThat(counts.stream().map(_ -> (long) reader.readTimetable().rowCount()))
          .containsExactlyElementsOf(counts);
    }
  }

  @Test
  void aRowWiseFunctionSeesThemInTimeOrder() {
    SumRun run = twoDevices();
    List<Long> values = sortedValues();
    SumRun.toEnd(run.of(new Diff("R")).parallelism(2));
    assertThat(run.results("diff"))
        .isEqualTo(
            IntStream.range(0, values.size())
                .mapToObj(i -> i == 0 ? null : values.get(i) - values.get(i - 1))
                .toList());

    AtomicLong sum = new AtomicLong();
    assertThat(
            inMemory(EventStreamProcessor.builder(run.topic(), new Cumsum("R")))
                .longs("sum")
                .toList())
        .isEqualTo(values.stream().map(sum::addAndGet).toList());
  }

  @Test
  void aSumBetweenTopicsLooksAheadWhenItIsToldTo() {
    SumRun run = twoDevices();
    SumRun.toEnd(run.cumsum());
    assertThat(run.notices).anyMatch(notice -> notice.contains("--look-ahead"));

    run.broker.deleteTopic(run.output);
    run.command("cumsum column=R --until end --look-ahead --fresh").run().succeeded();
    AtomicLong sum = new AtomicLong();
    assertThat(run.results("sum")).isEqualTo(sortedValues().stream().map(sum::addAndGet).toList());
  }

  @Test
  void whatWasFoundAheadOutlastsAStopAndAChangeOfParallelism() {
    SumRun run = new SumRun(dir, 1);
    int each = 20_000;
    // One device is in order and comes first. The other's earlier half comes last of all.
    run.produce(each, i -> run.event(0, LONG_AGO + 1000L * (each + i), "torn", each + i));
    run.produce(2 * each, i -> run.event(0, LONG_AGO + 1000L * i, "whole", i));
    run.produce(each, i -> run.event(0, LONG_AGO + 1000L * i, "torn", i));
    try (EventStreamProcessor processor = run.of(new Diff("R")).groupBy("key").build()) {
      assertThat(processor.execute(10).rowsIn()).isLessThan(3L * each);
    }
    assertThat(run.byKey("diff", 500)).containsOnlyKeys("whole");

    RunSummary rest =
        SumRun.toEnd(run.of(new Diff("R")).groupBy("key").parallelism(3).lookAhead(false));
    assertThat(rest.late()).isZero();
    assertThat(run.byKey("diff", 0))
        .hasSize(2)
        .allSatisfy((_, steps) ->
            assertThat(steps.subList(1, steps.size())).hasSize(2 * each - 1).containsOnly(1L));
  }

  @Test
  void aStragglerThatCannotBeReadHoldsNothingUp() {
    SumRun run = new SumRun(dir, 1);
    run.produce(200, i -> run.event(0, LONG_AGO + 60_000L * (i + 1), "a", i));
    run.produce(1, _ -> KafkaFixture.event(run.input, 0, LONG_AGO, "a", "{\"R\":\"broken\"}"));
    try (EventStreamProcessor processor = run.of(new Diff("R")).build().start()) {
      assertThat(run.broker.awaitCommitted(run.output, 200)).hasSize(200);
      assertThat(processor.stop().rejected()).isOne();
    }
  }

  @Test
  void aBacklogIsNoSilenceHoweverLongItTakes() {
    SumRun run = new SumRun(dir, 1);
    run.produce(2, i -> run.event(0, LONG_AGO + 1000L * i, "sparse", 1));
    run.produce(1, _ -> run.event(0, LONG_AGO + 5000, "other", 1));
    // Behind an open transaction, the group's next row takes longer to come than any backlog.
    try (KafkaFixture.Transaction slow =
            run.broker.produceOpen(List.of(run.event(0, LONG_AGO + 6000, "sparse", 1)));
        EventStreamProcessor processor =
            run.of(new Stats("R"))
                .groupBy("key")
                .duration(Duration.ofMinutes(1))
                .maxWait(Duration.ofMillis(300))
                .lookAhead(false)
                .build()
                .start()) {
      Await.until(() -> processor.summary().rowsIn() == 3, "the rows before the transaction");
      Await.sleep(Duration.ofSeconds(1));
      slow.commit();
      assertThat(run.byKey("count", 2))
          .isEqualTo(Map.of("sparse", List.of(3L), "other", List.of(1L)));
    }
  }
}
