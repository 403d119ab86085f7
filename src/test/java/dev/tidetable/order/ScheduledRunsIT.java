package dev.tidetable.order;

import static dev.tidetable.order.SumRun.LONG_AGO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Diff;
import dev.tidetable.builtin.Stats;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunListener;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.testing.KafkaFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A series of runs to the end gives what one run would. */
class ScheduledRunsIT {
  private static final long MINUTE = 60_000;

  @TempDir Path dir;

  private static ProcessorBuilder perMinute(SumRun run) {
    return run.of(new Stats("R")).duration(Duration.ofMinutes(1));
  }

  /** A row for each second of ten minutes. */
  private static List<ProducerRecord<byte[], byte[]>> tenMinutes(SumRun run, int partition) {
    return IntStream.range(0, 600)
        .mapToObj(i -> run.event(partition, LONG_AGO + 1000L * i, null, 1))
        .toList();
  }

  @Test
  void aRowFromAFastClockClosesNoWindow() {
    SumRun run = new SumRun(dir, 1);
    long minute = System.currentTimeMillis() / MINUTE * MINUTE;
    run.produce(10, i -> run.event(0, minute + i, null, 1));
    run.produce(1, _ -> run.event(0, minute + 30 * MINUTE, null, 1));
    SumRun.toEnd(perMinute(run));
    run.produce(90, i -> run.event(0, minute + 10 + i, null, 1));

    assertThat(SumRun.drain(perMinute(run)).rejected()).isZero();
    assertThat(run.results("count")).containsExactly(100L, 1L);
  }

  @Test
  void aRowFromAFastClockLeavesOtherRowsTheirDelay() {
    SumRun run = new SumRun(dir, 1);
    run.produce(1, _ -> run.event(0, System.currentTimeMillis() + 30 * MINUTE, null, 1000));
    for (int minute : new int[] {10, 8, 6}) {
      run.produce(1, _ -> run.event(0, LONG_AGO + minute * MINUTE, null, minute));
      RunSummary summary = SumRun.toEnd(run.of(new Diff("R")).maxDelay(Duration.ofMinutes(5)));
      assertThat(summary.rowsOut()).isZero();
    }
    SumRun.drain(run.of(new Diff("R")));
    assertThat(run.results("diff")).containsExactly(null, 2L, 2L, 990L);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void noWindowClosesWhileAnOpenTransactionMayHideItsRows(int hiddenIn) {
    SumRun run = new SumRun(dir, 2);
    run.broker.produce(tenMinutes(run, 0));
    try (KafkaFixture.Transaction open = run.broker.produceOpen(tenMinutes(run, hiddenIn))) {
      SumRun.toEnd(perMinute(run).parallelism(2));
      assertThat(run.results("count")).isEmpty();
      assertThat(run.notices).anyMatch(notice -> notice.contains("open transaction"));
      open.commit();
    }
    assertThat(SumRun.toEnd(perMinute(run)).late()).isZero();
    assertThat(run.results("count")).isEqualTo(Collections.nCopies(9, 120L));
  }

  @Test
  void aRunThatCannotResumeWaitsForAnOpenTransaction() {
    SumRun run = new SumRun(dir, 2);
    run.broker.produce(tenMinutes(run, 0));
    InMemoryStream results = InMemoryStream.create();
    try (KafkaFixture.Transaction open = run.broker.produceOpen(tenMinutes(run, 1))) {
      SumRun.toEnd(
          EventStreamProcessor.builder(run.topic(), new Stats("R"))
              .duration(Duration.ofMinutes(1))
              .output(results)
              .listener(
                  new RunListener() {
                    @Override
                    public void notice(String message) {
                      assertThat(message).contains("open transaction");
                      open.commit();
                    }
                  }));
    }
    assertThat(results.readTimetable().longs("count").toList())
        .isEqualTo(Collections.nCopies(10, 120L));
  }

  @Test
  void aShortWindowOfStatisticsWaitsForTheNextRun() {
    SumRun run = new SumRun(dir, 1);
    int written = 0;
    for (int more : new int[] {808, 1776}) {
      int first = written;
      run.produce(more, i -> run.event(0, LONG_AGO + first + i, null, 1));
      written += more;
      assertThat(SumRun.toEnd(run.of(new Stats("R")).rows(1000)).waiting())
          .isEqualTo(written % 1000);
    }
    SumRun.drain(run.of(new Stats("R")).rows(1000));
    assertThat(run.results("count")).containsExactly(1000L, 1000L, 584L);
  }

  @Test
  void rowsWithinALongDelayWaitForTheNextRun() {
    SumRun run = new SumRun(dir, 1);
    for (int[] minutes : new int[][] {{0, 30, 70}, {50, 200}}) {
      run.produce(
          minutes.length, i -> run.event(0, LONG_AGO + minutes[i] * MINUTE, null, minutes[i]));
      SumRun.toEnd(run.of(new Diff("R")).maxDelay(Duration.ofMinutes(30)));
    }
    assertThat(run.results("diff")).containsExactly(null, 30L, 20L, 20L);
  }

  @Test
  void theDelayThatIsAdvisedKeepsTheRow() {
    RunSummary first = twoRuns(new SumRun(dir, 1), Duration.ofSeconds(1));
    assertThat(first.rejected()).isOne();

    SumRun again = new SumRun(dir, 1);
    assertThat(twoRuns(again, first.enoughDelay()).rejected()).isZero();
    SumRun.drain(again.of(new Diff("R")).groupBy("key"));
    assertThat(again.byKey("diff", 0).get("slow")).containsExactly(null, 1L, 1L);
  }

  /** It is another group's row, hours later, that lets the slow group's be released. */
  private static RunSummary twoRuns(SumRun run, Duration delay) {
    run.broker.produce(
        List.of(
            run.event(0, LONG_AGO, "slow", 0),
            run.event(0, LONG_AGO + 2 * MINUTE, "slow", 2),
            run.event(0, LONG_AGO + 300 * MINUTE, "fast", 0)));
    SumRun.toEnd(run.of(new Diff("R")).groupBy("key").maxDelay(delay));
    run.produce(1, _ -> run.event(0, LONG_AGO + MINUTE, "slow", 1));
    return SumRun.toEnd(run.of(new Diff("R")).groupBy("key").maxDelay(delay));
  }
}
