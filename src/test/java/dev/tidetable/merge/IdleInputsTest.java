package dev.tidetable.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Asof;
import dev.tidetable.builtin.MapColumns;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How live inputs wait for each other, by a clock that the test moves. */
class IdleInputsTest {
  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final TestStream a = TestStream.at(START);
  private final TestStream b = a.onSameClock();
  private final InMemoryStream out = InMemoryStream.create();
  private final List<Trace.Event> events = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void aFeedThatRunsBehindLosesNoRows(long seed) {
    Random random = new Random(seed);
    int behind = 2 + random.nextInt(40);
    try (EventStreamProcessor processor = builder().build().start()) {
      for (int second = 0; second < 150; second++) {
        write("a", a.now());
        if (second >= behind && (second == behind || random.nextInt(3) == 0)) {
          write("b", a.now().minusSeconds(behind));
        }
        a.advanceClock(SECOND);
      }
      a.advanceClock(Duration.ofSeconds(63));

      assertThat(processor.summary().late()).isZero();
      assertThat(results()).isEqualTo(Trace.expected(events));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aQuietInputHoldsRowsUpOnlyForItsIdleTime(boolean hasHadRows) {
    try (EventStreamProcessor _ = builder().idle(Duration.ofSeconds(20)).build().start()) {
      if (hasHadRows) {
        write("b", START);
      }
      a.advanceClock(SECOND);
      write("a", a.now());
      a.advanceClock(Duration.ofSeconds(18));
      assertThat(results()).hasSize(hasHadRows ? 1 : 0);

      a.advanceClock(Duration.ofSeconds(3));
      assertThat(results()).isEqualTo(Trace.expected(events));

      write("a", a.now());
      a.advanceClock(Duration.ofSeconds(3));
      assertThat(results()).isEqualTo(Trace.expected(events));
    }
  }

  @Test
  void anInputThatWakesHoldsTheMergeAgain() {
    try (EventStreamProcessor processor = builder().build().start()) {
      write("a", START);
      a.advanceClock(Duration.ofMinutes(5));
      write("b", a.now().minusSeconds(10));
      write("a", a.now());
      a.advanceClock(Duration.ofSeconds(30));
      write("b", a.now().minusSeconds(35));
      a.advanceClock(Duration.ofSeconds(63));

      assertThat(processor.summary().late()).isZero();
      assertThat(results()).isEqualTo(Trace.expected(events));
    }
  }

  @Test
  void scheduledRunsGiveWhatALiveOneWould() {
    try (EventStreamProcessor processor = builder().build()) {
      for (int run = 0; run < 5; run++) {
        a.advanceClock(Duration.ofSeconds(10));
        write("a", a.now());
        write("b", a.now().minusSeconds(15));
        assertThat(processor.runToEnd().late()).isZero();
      }
      assertThat(processor.summary().waiting()).isEqualTo(2);

      a.advanceClock(Duration.ofMinutes(1));
      processor.runToEnd();
      assertThat(results()).isEqualTo(Trace.expected(events));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void rowsOfOneTimeComeByInputHoweverTheyArrive(boolean live) {
    try (EventStreamProcessor processor = builder().build()) {
      Runnable run = live ? () -> {} : processor::runToEnd;
      if (live) {
        processor.start();
      }
      write("b", START);
      for (int second = 0; second < 3; second++) {
        write("a", START);
        a.advanceClock(Duration.ofSeconds(5));
        run.run();
      }
      a.advanceClock(Duration.ofMinutes(1));
      run.run();

      assertThat(results()).isEqualTo(Trace.expected(events));
    }
  }

  @Test
  void aColumnThatComesLaterNeedsToBeGivenToItsInput() {
    ReadOptions typed =
        ReadOptions.DEFAULTS.withSchema(Schema.EMPTY.with("bid", ColumnType.DOUBLE));
    write("a", START);
    write("b", START);
    Supplier<EventStreamProcessor> join =
        () ->
            EventStreamProcessor.builder("a", a, new Asof("b"))
                .input("b", b)
                .then(new MapColumns("twice", "2 * bid"))
                .output(out)
                .build();
    a.options(typed);
    b.options(typed);
    assertThatThrownBy(() -> join.get().drain())
        .hasMessageContainingAll("no column \"bid\"", "--schema NAME=FILE");

    a.options(ReadOptions.DEFAULTS);
    assertThat(join.get().drain().rowsOut()).isOne();
  }

  @Test
  void inputsOnTwoClocksAreRefused() {
    assertThatThrownBy(() -> builder().input("c", TestStream.create()).build())
        .hasMessageContaining("onSameClock()");
  }

  private ProcessorBuilder builder() {
    return EventStreamProcessor.builder("a", a, new Trace())
        .input("b", b)
        .groupBy("key")
        .output(out);
  }

  private void write(String input, Instant time) {
    var event = new Trace.Event(input, time.toEpochMilli(), "k", events.size());
    events.add(event);
    (input.equals("a") ? a : b)
        .writeTimetable(
            Timetable.builder().row(time, Map.of("key", "k", "id", event.id())).build());
  }

  private Map<Long, Long> results() {
    out.stop();
    return Trace.of(out.rows(Integer.MAX_VALUE).readTimetable());
  }
}
