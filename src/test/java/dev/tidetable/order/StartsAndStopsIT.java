package dev.tidetable.order;

import static dev.tidetable.order.SumRun.LONG_AGO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Stats;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.options.Late;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.StartAt;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Where a run starts, what it forgets, and what a slow function or an early stop does to its
 * results.
 */
class StartsAndStopsIT {
  private static volatile boolean failing;

  @TempDir Path dir;

  /** Row-wise, so that it would get a whole backlog in one call. */
  record Lookup(long millisPerRow) implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      if (failing && window.longs("R").lastOr(0) > 10) {
        throw new IllegalStateException("the service is down");
      }
      Await.sleep(Duration.ofMillis(millisPerRow * window.rowCount()));
      return window;
    }

    @Override
    public boolean rowWise() {
      return true;
    }
  }

  @AfterEach
  void mend() {
    failing = false;
  }

  @ParameterizedTest
  @CsvSource({"time, '4 9 15'", "last, '4 9 15'", "end, 6"})
  void aStartCountsOnceAndAResumeGoesOnFromThere(String kind, String sums) {
    SumRun run = new SumRun(dir, 1);
    run.produce(200, i -> KafkaFixture.event(run.input, 0, LONG_AGO - 1, null, "an older format"));
    run.produce(5, i -> run.event(0, LONG_AGO + i, null, i + 1));
    StartAt from =
        Map.of(
                "time",
                StartAt.time(Instant.ofEpochMilli(LONG_AGO + 3)),
                "last",
                StartAt.last(2),
                "end",
                StartAt.END)
            .get(kind);
    SumRun.toEnd(run.cumsum().from(from));
    run.produce(1, i -> run.event(0, LONG_AGO + 9, null, 6));
    SumRun.toEnd(run.cumsum().from(from));
    assertThat(run.sums(0).stream().map(String::valueOf)).containsExactly(sums.split(" "));
    assertThat(run.broker.readCommitted(run.output + ".rejected")).isEmpty();
  }

  @Test
  void aScheduledRunKeepsATimeWindowOpenForTheDelay() {
    SumRun run = new SumRun(dir, 1);
    for (int[] minutes : new int[][] {{0, 30, 70}, {40}, {95}}) {
      run.produce(
          minutes.length, i -> run.event(0, LONG_AGO + minutes[i] * 60_000L, null, minutes[i]));
      RunSummary summary =
          SumRun.toEnd(
              run.of(new Stats("R"))
                  .duration(Duration.ofHours(1))
                  .maxDelay(Duration.ofMinutes(30)));
      assertThat(summary.late()).isZero();
    }
    assertThat(run.sums(0)).containsExactly(70L);
  }

  @Test
  void aResumeThatWouldReadTheRowsTimesAnotherWayIsRefused() {
    SumRun run = new SumRun(dir, 1);
    run.produce(
        1,
        i ->
            KafkaFixture.event(
                run.input, 0, LONG_AGO, null, "{\"at\":\"2024-01-01 08:00\",\"R\":1}"));
    ReadOptions timed = ReadOptions.DEFAULTS.withTime("at");
    KafkaStream input = KafkaStream.of(run.broker.bootstrap(), run.input);
    SumRun.toEnd(run.of(new Cumsum("R"), input.options(timed)));
    input.options(timed.withZone(ZoneId.of("Asia/Tokyo")));
    assertThatThrownBy(() -> SumRun.toEnd(run.of(new Cumsum("R"), input)))
        .hasMessageContaining("--zone Asia/Tokyo")
        .hasMessageContaining("--restore latest");
  }

  @Test
  void aBacklogOfManyGroupsIsSummedRightAcrossRuns() {
    SumRun run = new SumRun(dir, 2);
    int keys = 20_000;
    for (int round = 0; round < 2; round++) {
      int first = round * 5 * keys;
      run.produce(
          5 * keys,
          i -> run.event(i % 2, LONG_AGO + first + i, "k" + i % keys, (first + i) / keys + 1));
      SumRun.toEnd(run.cumsum().groupBy("key").parallelism(2));
    }
    Map<String, List<Long>> sums = run.byKey("sum", 0);
    assertThat(sums).hasSize(keys);
    assertThat(Set.copyOf(sums.values())).containsExactly(SumRun.triangular(10));
  }

  @Test
  void aStartThatFailedBeforeAnyCheckpointSettlesNothing() {
    SumRun run = new SumRun(dir, 1);
    run.produce(20, i -> run.event(0, LONG_AGO + i, null, i + 1));
    failing = true;
    assertThatThrownBy(() ->
            SumRun.toEnd(
                run.of(new Lookup(0))
                    .from(StartAt.last(5))
                    .checkpointEvery(Duration.ofMinutes(10))))
        .hasMessageContaining("the service is down");
    SumRun.toEnd(run.cumsum().from(StartAt.last(2)));
    assertThat(run.sums(0)).containsExactly(19L, 39L);
  }

  @Test
  void aFreshProcessorThatFailedGoesOnInsteadOfStartingOver() {
    SumRun run = new SumRun(dir, 1);
    run.produce(10, i -> run.event(0, LONG_AGO + i, null, i + 1));
    failing = true;
    try (EventStreamProcessor processor =
        run.of(new Lookup(0))
            .then(new Cumsum("R"))
            .rows(1)
            .maxDelay(Duration.ZERO)
            .fresh()
            .build()
            .start()) {
      run.sums(10);
      run.produce(1, i -> run.event(0, LONG_AGO + 10, null, 11));
      assertThatThrownBy(processor::await).hasMessageContaining("the service is down");
      failing = false;
      processor.runToEnd();
    }
    assertThat(run.sums(0)).isEqualTo(SumRun.triangular(11));
  }

  @Test
  @Timeout(90)
  void aBacklogThatOutlastsTheTransactionTimeoutIsCommittedInParts() {
    SumRun run = new SumRun(dir, 1);
    run.produce(600, i -> run.event(0, LONG_AGO + i, null, i + 1));
    KafkaStream impatient =
        KafkaStream.of(run.broker.bootstrap(), run.output)
            .property("transaction.timeout.ms", "4000");
    SumRun.toEnd(run.of(new Lookup(10)).then(new Cumsum("R")).rows(1).output(impatient));
    assertThat(run.sums(0)).isEqualTo(SumRun.triangular(600));
  }

  @Test
  void aForgottenGroupStartsAnewAfterAResumeToo() {
    SumRun run = new SumRun(dir, 1);
    run.produce(2, i -> run.event(0, LONG_AGO + i, "a", 5));
    try (EventStreamProcessor processor =
        run.cumsum()
            .groupBy("key")
            .maxDelay(Duration.ZERO)
            .forgetGroupsAfter(Duration.ofMillis(500))
            .build()
            .start()) {
      Await.until(
          () -> processor.summary().rowsOut() == 2 && processor.summary().groups() == 0,
          "the group to be forgotten");
    }
    run.produce(1, i -> run.event(0, LONG_AGO + 2, "a", 1));
    SumRun.toEnd(run.cumsum().groupBy("key"));
    assertThat(run.sums(0)).containsExactly(5L, 10L, 1L);
  }

  @Test
  void aStopDuringABacklogDoesNotRunRowsThatWaitForUnreadOnes() {
    SumRun run = new SumRun(dir, 2);
    int each = 150_000;
    run.produce(2 * each, i -> run.event(i / each, LONG_AGO + 1000L * i, null, i + 1));
    InMemoryStream results = InMemoryStream.create().rows(2 * each);
    AtomicBoolean slow = new AtomicBoolean(true);
    StatelessFunction dawdle =
        window -> {
          Await.sleep(Duration.ofMillis(slow.get() ? 60 : 0));
          return window;
        };
    try (EventStreamProcessor processor =
        EventStreamProcessor.builder(KafkaStream.of(run.broker.bootstrap(), run.input), dawdle)
            .then(new Cumsum("R"))
            .rows(1000)
            .late(Late.FAIL)
            .output(results)
            .build()
            .start()) {
      Await.until(() -> processor.summary().rowsOut() > 0, "the first results");
      assertThat(processor.stop().waiting()).isPositive();
      slow.set(false);
      processor.runToEnd();
    }
    assertThat(results.readTimetable().longs("sum").toList())
        .isEqualTo(SumRun.triangular(2 * each));
  }
}
