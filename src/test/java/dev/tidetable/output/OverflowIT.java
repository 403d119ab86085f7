package dev.tidetable.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Diff;
import dev.tidetable.builtin.Filter;
import dev.tidetable.builtin.Stats;
import dev.tidetable.options.OnError;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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
