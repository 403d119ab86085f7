package dev.tidetable.order;

import static dev.tidetable.order.SumRun.LONG_AGO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Diff;
import dev.tidetable.builtin.Stats;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that would give a wrong result are set aside or asked about. */
class LateRowsIT {
  @TempDir Path dir;

  @Test
  void aReadingThatComesAgainIsRejectedAndNotSubtracted() {
    SumRun run = new SumRun(dir, 1);
    run.produce(3, i -> run.event(0, LONG_AGO + 60_000L * i, null, 100_000 + 10 * i));
    SumRun.toEnd(run.of(new Diff("R")));
    run.produce(2, i -> run.event(0, LONG_AGO + 60_000L * (1 + 2 * i), null, 100_010 + 20 * i));

    Processes.Finished second =
        run.command("diff column=R --until end --state " + run.output).run();

    assertThat(run.results("diff")).containsExactly(null, 10L, 10L, 10L);
    assertThat(SumRun.field("R", run.rejected())).containsExactly(100_010L);
    assertThat(second.stderr()).contains("is late", "--late reject");
    assertThat(second.status()).isEqualTo(3);
  }

  @Test
  void aWindowThatForgettingClosedIsNotPublishedAgain() {
    SumRun run = new SumRun(dir, 1);
    Supplier<ProcessorBuilder> hourly =
        () ->
            run.of(new Stats("R"))
                .groupBy("key")
                .duration(Duration.ofHours(1))
                .maxDelay(Duration.ZERO)
                .forgetGroupsAfter(Duration.ofMillis(300));
    run.produce(2, i -> run.event(0, LONG_AGO + i, "a", 1));
    try (EventStreamProcessor processor = hourly.get().build().start()) {
      Await.until(
          () -> processor.summary().rowsOut() == 1 && processor.summary().groups() == 0,
          "the group to be forgotten");
    }
    run.produce(1, _ -> run.event(0, LONG_AGO + 5, "a", 7));
    SumRun.drain(hourly.get());

    assertThat(run.results("count")).containsExactly(2L);
    assertThat(SumRun.field("R", run.rejected())).containsExactly(7L);
  }

  /** Three days of 2024 in the bodies, in records that are dated now. */
  private static void loadHistory(SumRun run) {
    long now = System.currentTimeMillis();
    run.produce(
        3,
        day ->
            KafkaFixture.event(
                run.input,
                0,
                now,
                null,
                "{\"time\":\"2024-01-0%dT08:00:00Z\",\"R\":1}".formatted(day + 1)));
  }

  private static ProcessorBuilder daily(SumRun run, String time) {
    return run.of(new Stats("R"), run.topic().options(ReadOptions.DEFAULTS.withTime(time)))
        .duration(Duration.ofDays(1));
  }

  @Test
  void aFirstStartAsksWhichOfTwoTimesIsMeant() {
    SumRun run = new SumRun(dir, 1);
    loadHistory(run);
    assertThatThrownBy(() -> SumRun.drain(daily(run, null)))
        .hasMessageContaining("--time time or --time record-timestamp");
    assertThat(run.broker.topics()).doesNotContain(run.output);

    SumRun.drain(daily(run, "time"));
    SumRun.drain(daily(run, "record-timestamp").fresh());
    assertThat(run.results("count")).containsExactly(1L, 1L, 1L, 3L);
  }

  @ParameterizedTest
  @CsvSource({
    "time, 02/01/2024 08:00",
    "timestamp, 2024-01-02 08:00 CST",
    "interval_start, 2024-01-02T08:00:00Z"
  })
  void itAlsoAsksOfOtherNamesAndOfTimesThatReadTwoWays(String field, String time) {
    SumRun run = new SumRun(dir, 1);
    String body = "{\"%s\":\"%s\",\"R\":1}".formatted(field, time);
    run.produce(2, _ -> KafkaFixture.event(run.input, 0, System.currentTimeMillis(), null, body));
    assertThatThrownBy(() -> SumRun.drain(daily(run, null)))
        .hasMessageContaining("--time " + field + " or --time record-timestamp");
  }

  @Test
  void aResumeThatWouldReadBodiesAsBareValuesIsRefused() {
    SumRun run = new SumRun(dir, 1);
    run.produce(1, _ -> run.event(0, LONG_AGO, null, 1));
    SumRun.toEnd(run.cumsum());
    run.produce(1, _ -> run.event(0, LONG_AGO + 1, null, 2));
    assertThatThrownBy(
            () -> SumRun.toEnd(run.of(new Cumsum("R"), run.topic().valueType(KafkaType.STRING))))
        .hasMessageContaining("--value-type");
    SumRun.toEnd(run.cumsum());
    assertThat(run.results("sum")).containsExactly(1L, 3L);
  }

  @Test
  void aRunThatBeganOnAnEmptyTopicAsksAtItsFirstEvents() {
    SumRun run = new SumRun(dir, 1);
    try (EventStreamProcessor processor = daily(run, null).build().start()) {
      loadHistory(run);
      assertThatThrownBy(
              () -> CompletableFuture.runAsync(processor::await).get(60, TimeUnit.SECONDS))
          .hasMessageContaining("--time time or --time record-timestamp")
          .hasMessageContaining("--fresh");
    }
    SumRun.drain(daily(run, "time").fresh());
    assertThat(run.results("count")).containsExactly(1L, 1L, 1L);
  }

  @Test
  void aBodyThatAgreesWithItsRecordNeedsNoChoice() {
    SumRun run = new SumRun(dir, 1);
    run.produce(
        3,
        i ->
            KafkaFixture.event(
                run.input,
                0,
                LONG_AGO + 1000L * i + 700,
                null,
                "{\"ts\":%d,\"installed_at\":\"2019-05-01T00:00:00Z\",\"response_time\":12,\"R\":1}"
                    .formatted(LONG_AGO / 1000 + i)));
    assertThat(SumRun.toEnd(EventStreamProcessor.builder(run.topic(), new Diff("R"))).rowsOut())
        .isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 60})
  void keysThatKeepRecurringAreToldOf(int keys) {
    SumRun run = new SumRun(dir, 1);
    run.produce(60, i -> run.event(0, LONG_AGO + i, "meter-" + i % keys, i));
    SumRun.toEnd(run.of(new Diff("R")));
    assertThat(run.notices.stream().filter(notice -> notice.contains("--group-by key")))
        .hasSize(keys == 3 ? 1 : 0);
  }
}
