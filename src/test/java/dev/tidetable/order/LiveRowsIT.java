package dev.tidetable.order;

import static dev.tidetable.order.SumRun.LONG_AGO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Stats;
import dev.tidetable.options.Late;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.Pipeline;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Order and windows while rows keep coming. A late row fails each of these runs. */
class LiveRowsIT {
  @TempDir Path dir;

  private static EventStreamProcessor start(ProcessorBuilder builder) {
    return builder.late(Late.FAIL).build().start();
  }

  @Test
  void rowsWithinTheDelayArePutInOrder() {
    SumRun run = new SumRun(dir, 1);
    long[][] rows = {{1, 1}, {3, 30}, {2, 200}, {4, 4000}};
    try (EventStreamProcessor processor =
            start(run.cumsum().rows(1).maxDelay(Duration.ofSeconds(2)));
        KafkaProducer<byte[], byte[]> producer = run.broker.producer(Map.of())) {
      for (long[] row : rows) {
        Await.result(producer.send(run.event(0, LONG_AGO + 1000 * row[0], null, row[1]))::get);
        Await.sleep(Duration.ofMillis(150));
      }
      assertThat(run.sums(4)).containsExactly(1L, 201L, 231L, 4231L);
      assertThat(processor.stop().late()).isZero();
    }
  }

  @Test
  void aPartitionThatIsNeverWrittenHoldsNothingUpAndAShortWindowRunsUnprompted() {
    SumRun run = new SumRun(dir, 4);
    try (EventStreamProcessor processor = start(run.cumsum().rows(100).parallelism(4))) {
      long now = System.currentTimeMillis();
      run.produce(130, i -> run.event(i % 3, now - 130 + i, null, i + 1));
      assertThat(run.sums(130)).isEqualTo(SumRun.triangular(130));
      assertThat(processor.stop().waiting()).isZero();
    }
  }

  @Test
  void aPartitionThatWasSilentForSomeSecondsGivesNoLateRow() {
    wakeAfter(Duration.ofSeconds(3));
  }

  @Test
  @Tag("slow")
  void aPartitionThatWasSilentForAMinuteGivesNoLateRow() {
    wakeAfter(Duration.ofMinutes(1));
  }

  private void wakeAfter(Duration silence) {
    SumRun run = new SumRun(dir, 2);
    int sent = 0;
    try (EventStreamProcessor processor =
            start(run.cumsum().rows(1).parallelism(2).maxDelay(Duration.ofSeconds(2)));
        KafkaProducer<byte[], byte[]> producer = run.broker.producer(Map.of())) {
      Instant wakes = Instant.now().plus(silence);
      while (Instant.now().isBefore(wakes.plusSeconds(1))) {
        long now = System.currentTimeMillis();
        boolean awake = Instant.now().isAfter(wakes);
        // The woken partition's row is the earlier of each pair, and is sent second.
        Await.result(producer.send(run.event(0, now, null, sent + (awake ? 2 : 1)))::get);
        Await.sleep(Duration.ofMillis(50));
        if (awake) {
          Await.result(producer.send(run.event(1, now - 1, null, sent + 1))::get);
        }
        sent += awake ? 2 : 1;
      }
      assertThat(run.sums(sent)).isEqualTo(SumRun.triangular(sent));
      assertThat(processor.stop().late()).isZero();
    }
  }

  @Test
  void rowsThatWaitedAtAStopAreReleasedAfterTheRestartThoughTheTopicStaysQuiet() {
    SumRun run = new SumRun(dir, 2);
    run.produce(3, i -> run.event(i % 2, LONG_AGO + i, null, i + 1));
    try (EventStreamProcessor patient = start(run.cumsum().maxDelay(Duration.ofHours(1)))) {
      Await.until(() -> patient.summary().waiting() == 3, "the rows to wait");
    }
    try (EventStreamProcessor processor = start(run.cumsum().parallelism(2))) {
      assertThat(run.sums(3)).isEqualTo(SumRun.triangular(3));
      assertThat(processor.stop().rowsIn()).isZero();
    }
  }

  @Test
  void aPartitionThatIsAddedIsRead() {
    SumRun run = new SumRun(dir, 1);
    run.produce(1, i -> run.event(0, LONG_AGO, null, 1));
    List<Object> plainlyRead = new CopyOnWriteArrayList<>();
    try (EventStreamProcessor processor = start(run.cumsum().rows(1).parallelism(2));
        EventStreamProcessor plain =
            Pipeline.from(KafkaStream.of(run.broker.bootstrap(), run.input))
                .forEach((key, row) -> plainlyRead.add(row.get("R")))) {
      assertThat(run.sums(1)).containsExactly(1L);
      Await.result(
          run.broker.admin().createPartitions(Map.of(run.input, NewPartitions.increaseTo(3))).all()
              ::get);
      run.produce(2, i -> run.event(2 - i, LONG_AGO + 1 + i, null, 2 + i));
      assertThat(run.sums(3)).isEqualTo(SumRun.triangular(3));
      Await.until(() -> plainlyRead.size() == 3, "the plain reader's rows");
      assertThat(plainlyRead).containsExactly(1L, 2L, 3L);
      assertThat(processor.stop().late() + plain.stop().late()).isZero();
    }
  }

  @Test
  void aRowFromTheFutureMakesNoOtherLate() {
    SumRun run =
        new SumRun(
            dir, 1, Map.of("message.timestamp.after.max.ms", String.valueOf(Long.MAX_VALUE)));
    try (EventStreamProcessor processor = start(run.cumsum().rows(1))) {
      long now = System.currentTimeMillis();
      run.broker.produce(
          List.of(
              run.event(0, now, null, 1),
              run.event(0, now + Duration.ofDays(3652).toMillis(), null, 1000),
              run.event(0, now + 1_800_000, null, 5000)));
      assertThat(run.sums(1)).containsExactly(1L);
      run.produce(2, i -> run.event(0, System.currentTimeMillis(), null, 2 + i));
      assertThat(run.sums(3)).isEqualTo(SumRun.triangular(3));
      assertThat(processor.stop().waiting())
          .as("the row within --max-ahead, which waits for the clock")
          .isEqualTo(1);
    }
    assertThat(run.broker.readCommitted(run.output + ".rejected"))
        .singleElement()
        .satisfies(record ->
            assertThat(KafkaFixture.text(record.headers().lastHeader("tidetable-reason").value()))
                .contains("--max-ahead"));
    try (KafkaStream reader = KafkaStream.of(run.broker.bootstrap(), run.input).rows(5)) {
      assertThat(reader.readTimetable().longs("R").toList())
          .containsExactly(1L, 2L, 3L, 5000L, 1000L);
    }
  }

  @Test
  void aKeyOrAWholeFeedThatIsAnHourBehindLosesNoRowAndNoWindowIsCutShort() {
    SumRun mixed = new SumRun(dir, 2);
    SumRun delayed = new SumRun(dir, 1);
    long start = System.currentTimeMillis() / 3000 * 3000 - 3000;
    try (EventStreamProcessor first =
            start(
                mixed
                    .of(new Stats("R"))
                    .groupBy("key")
                    .duration(Duration.ofSeconds(3))
                    .maxDelay(Duration.ofMillis(200)));
        EventStreamProcessor second =
            start(
                delayed
                    .of(new Stats("R"))
                    .groupBy("key")
                    .duration(Duration.ofSeconds(3))
                    .maxDelay(Duration.ofMillis(200)));
        KafkaProducer<byte[], byte[]> producer = mixed.broker.producer(Map.of())) {
      for (int row = 0; row < 7; row++) {
        long time = start + 1000L * row;
        Stream.of(
                mixed.event(0, time, "now", 1),
                mixed.event(1, time, "also", 1),
                mixed.event(0, time - 3_600_000, "behind", 1),
                delayed.event(0, time - 3_600_000, "behind", 1))
            .forEach(event -> Await.result(producer.send(event)::get));
        Await.sleep(Duration.ofSeconds(1));
      }
      List<Long> whole = List.of(3L, 3L);
      assertThat(mixed.byKey("count", 6))
          .isEqualTo(Map.of("now", whole, "also", whole, "behind", whole));
      assertThat(delayed.byKey("count", 2)).isEqualTo(Map.of("behind", whole));
      assertThat(List.of(first.stop().openWindows(), second.stop().openWindows()))
          .containsExactly(3L, 1L);
    }
  }

  @Test
  void historyThatIsCommittedInOneTransactionGivesNoLateRow() {
    SumRun run = new SumRun(dir, 4);
    int count = 100_000;
    try (EventStreamProcessor processor =
        start(run.cumsum().rows(1).parallelism(3).maxDelay(Duration.ofMillis(100)))) {
      Await.sleep(Duration.ofSeconds(1));
      run.broker.produceCommitted(
          IntStream.range(0, count)
              .mapToObj(i -> run.event(3 - i / (count / 4), LONG_AGO + 1000L * i, null, i + 1))
              .toList());
      assertThat(run.sums(count)).isEqualTo(SumRun.triangular(count));
      assertThat(processor.stop().late()).isZero();
    }
  }
}
