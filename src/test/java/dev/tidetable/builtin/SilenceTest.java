package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.Result;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SilenceTest {
  private static final Silence SILENCE = new Silence(Duration.ofSeconds(5));

  /** Each call is a wake-up, or rows at these seconds. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0,5,10              | ''
          0,6,7,20            | 5:true 6:false 12:true 20:false
          0 6 7 20            | 5:true 6:false 12:true 20:false
          0 wake 6,7 wake 20  | 5:true 6:false 12:true 20:false
          10 3 wake           | 15:true
          10 wake 12 wake     | 15:true 15:false 17:true
          10 wake 11,12,30    | 15:true 15:false 17:true 30:false
          10 wake 3 wake      | 15:true 15:false 20:true
          """)
  void changesAtTheseSeconds(String calls, String expected) {
    Silence.State state = SILENCE.init();
    List<Timetable> results = new ArrayList<>();
    for (String call : calls.split(" ")) {
      Result<Silence.State> result;
      if (call.equals("wake")) {
        Timetable due = Timetable.builder().times(SILENCE.wakeAt(state).orElseThrow()).build();
        result = SILENCE.wake(Window.of(due).withRows(due.first(0)), state);
        assertThat(SILENCE.wakeAt(result.state())).isEmpty();
      } else {
        List<Instant> times =
            Stream.of(call.split(","))
                .map(at -> Instant.ofEpochSecond(Long.parseLong(at)))
                .toList();
        result = SILENCE.apply(Window.of(Timetable.builder().times(times).build()), state);
      }
      results.add(result.table());
      state = result.state();
    }
    assertThat(changes(Timetable.concat(results))).isEqualTo(expected);
  }

  @Test
  void aLiveFeedThatStopsIsToldOfOnce() {
    TestStream in = TestStream.at(Instant.EPOCH);
    InMemoryStream out = InMemoryStream.create();
    try (var processor =
        EventStreamProcessor.builder(in, SILENCE).maxDelay(Duration.ZERO).output(out).build()) {
      processor.start();
      for (int row = 0; row < 3; row++) {
        in.writeTimetable(rowAt(in.now()));
        in.advanceClock(Duration.ofSeconds(4));
      }
      assertThat(changes(out.readTimetable())).isEmpty();
      in.advanceClock(Duration.ofSeconds(48));
      assertThat(changes(out.readTimetable())).isEqualTo("13:true");

      // It sends what it had held back.
      for (int second = 10; second < 30; second += 4) {
        in.writeTimetable(rowAt(Instant.ofEpochSecond(second)));
        in.advanceClock(Duration.ofSeconds(2));
      }
      assertThat(changes(out.readTimetable())).isEqualTo("13:false");
      in.advanceClock(Duration.ofMinutes(5));
      assertThat(changes(out.readTimetable())).isEqualTo("31:true");
    }
  }

  @Test
  void asksForNoTimeThatATableCannotHold() {
    assertThat(SILENCE.wakeAt(new Silence.State(TimeColumn.MAX_NANOS - 1, false))).isEmpty();
  }

  @Test
  void refusesNoLength() {
    assertThatThrownBy(() -> Runs.function("silence after=0s"))
        .hasMessage("silence: after must be more than 0s");
  }

  private static Timetable rowAt(Instant time) {
    return Timetable.builder().times(time).longs("x", 1).build();
  }

  private static String changes(Timetable results) {
    List<String> changes = new ArrayList<>();
    results.forEach(row -> changes.add(row.time().getEpochSecond() + ":" + row.get("silent")));
    return String.join(" ", changes);
  }
}
