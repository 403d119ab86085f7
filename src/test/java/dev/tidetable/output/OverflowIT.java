package dev.tidetable.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Diff;
import dev.tidetable.builtin.Filter;
import dev.tidetable.builtin.Length;
import dev.tidetable.builtin.Lowpass;
import dev.tidetable.builtin.Movmean;
import dev.tidetable.builtin.Output;
import dev.tidetable.builtin.Stats;
import dev.tidetable.options.OnError;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A device that sends the largest whole number for "no reading" stops no run on a topic. */
class OverflowIT {
  private static final Timetable READINGS =
      Timetable.builder()
          .every(Duration.ofSeconds(1), Instant.parse("2024-01-01T00:00:00Z"))
          .longs("R", 1, 2, Long.MAX_VALUE, 4, 5, 6)
          .build();

  private static List<Object> results(ProcessorBuilder builder, String column, long rejected) {
    InMemoryStream out = InMemoryStream.create();
    try (EventStreamProcessor processor = builder.output(out).build()) {
      assertThat(processor.drain().rejected()).isEqualTo(rejected);
    }
    return List.copyOf(out.readTimetable().column(column).toList());
  }

  @Test
  void betweenTopicsItsEventIsRejectedOnce(@TempDir Path dir) {
    TestBroker broker = TestBroker.shared();
    String sums = KafkaFixture.uniqueName("sums");
    try (KafkaStream in = KafkaStream.of(broker.bootstrap(), KafkaFixture.uniqueName("rows"));
        EventStreamProcessor processor =
            EventStreamProcessor.builder(in, new Cumsum("R"))
                .output(KafkaStream.of(broker.bootstrap(), sums))
                .state(dir)
                .build()) {
      in.writeTimetable(READINGS);
      assertThat(processor.runToEnd().rejectedTooMany()).isTrue();
    }
    assertThat(broker.readCommitted(sums).stream().map(sum -> KafkaFixture.text(sum.value())))
        .map(json -> json.replaceAll("\\D", ""))
        .containsExactly("1", "3", "7", "12", "18");
    assertThat(broker.readCommitted(sums + ".rejected"))
        .singleElement()
        .satisfies(
            event -> assertThat(KafkaFixture.text(event.value())).contains("" + Long.MAX_VALUE));
  }

  @Test
  void theStepsBeforeTheOneThatOverflowsDoNotKeepTheRow() {
    ProcessorBuilder steps =
        EventStreamProcessor.builder(TestStream.of(READINGS), new Diff("R"))
            .then(new Filter("diff * 2 > 0"));
    assertThat(results(steps, "diff", 1)).containsExactly(1L, 2L, 1L, 1L);
  }

  @Test
  void aRowWiseStepLosesOnlyThatRowOfATimeWindow() {
    ProcessorBuilder minutes =
        EventStreamProcessor.builder(TestStream.of(READINGS), new Cumsum("R"))
            .duration(Duration.ofMinutes(1));
    assertThat(results(minutes, "sum", 1)).containsExactly(1L, 3L, 7L, 12L, 18L);
  }

  @Test
  void aColumnThatIsNamedLikeTheResultIsKeptBesideIt() {
    TestStream in = TestStream.of(READINGS.first(2).with("sum", LongColumn.of(8, 9)));
    ProcessorBuilder sums =
        EventStreamProcessor.builder(in, new Cumsum("R", Output.DEFAULT.keepingAll()));
    assertThat(results(sums, "sum", 0)).containsExactly(1L, 3L);
    assertThat(results(sums, "body.sum", 0)).containsExactly(8L, 9L);
  }

  @Test
  void aFilterGoesOnAsIfTheRowHadNotCome() {
    Lowpass filter = new Lowpass("R", 0.1, 1, 2);
    TestStream others = TestStream.of(READINGS.take(new int[] {0, 1, 3, 4, 5}));
    assertThat(
            results(EventStreamProcessor.builder(TestStream.of(READINGS), filter), "filtered", 1))
        .hasSize(5)
        .isEqualTo(results(EventStreamProcessor.builder(others, filter), "filtered", 0));
  }

  @Test
  void aMovingStatisticAfterTheStepThatOverflowsNeverSeesTheRow() {
    ProcessorBuilder steps =
        EventStreamProcessor.builder(TestStream.of(READINGS), new Cumsum("R"))
            .then(new Movmean("sum", 2));
    assertThat(results(steps, "mean", 1)).containsExactly(1.0, 2.0, 5.0, 9.5, 15.0);
  }

  @Test
  void afterAMovingStatisticOnlyTheStepThatOverflowsLosesTheRow() {
    Timetable levels = READINGS.with("level", LongColumn.of(2, 4, 6, 8, 10, 12));
    Output all = Output.DEFAULT.keepingAll();
    Supplier<ProcessorBuilder> steps =
        () ->
            EventStreamProcessor.builder(
                    TestStream.of(levels), new Movmean("level", Length.of(2), all))
                .then(new Cumsum("R", all));
    assertThat(results(steps.get(), "sum", 1)).containsExactly(1L, 3L, 7L, 12L, 18L);
    assertThat(results(steps.get(), "mean", 1)).containsExactly(2.0, 3.0, 7.0, 9.0, 11.0);
  }

  @Test
  void aWindowOfStatisticsIsRejectedWhole() {
    ProcessorBuilder pairs =
        EventStreamProcessor.builder(TestStream.of(READINGS), new Stats("R")).rows(2);
    assertThat(results(pairs, "sum", 2)).containsExactly(3L, 11L);
  }

  @Test
  void rowsThatCanBeMendedStopTheRunAndSoDoesOnErrorFail() {
    for (ProcessorBuilder strict :
        List.of(
            EventStreamProcessor.builder(InMemoryStream.of(READINGS), new Cumsum("R")),
            EventStreamProcessor.builder(TestStream.of(READINGS), new Cumsum("R"))
                .onError(OnError.FAIL))) {
      assertThatThrownBy(() -> results(strict, "sum", 0)).hasMessageContaining("64 bits");
    }
  }
}
