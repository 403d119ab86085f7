package dev.tidetable.builtin;

import static dev.tidetable.builtin.TimedCalls.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import org.junit.jupiter.api.Test;

class UnpackTest {
  @Test
  void samplesNeverGoBackAndEmptyArraysGiveNone() {
    assertThat(
            TimedCalls.of("unpack column=x rate=2")
                .feed(rows("x key", "0 [1,2,3,4] a", "1 - b", "1 [] c", "1 [5,NaN,7] d"), 1)
                .lines())
        .containsExactly(
            "0 1.0 a", "0.5 2.0 a", "1 3.0 a", "1.5 4.0 a", "1.5 5.0 d", "1.5 NaN d", "2 7.0 d");
  }

  @Test
  void eachTimeIsRoundedOnItsOwn() {
    Timetable results =
        TimedCalls.of("unpack column=x rate=3").feed(rows("x", "0 [0,0,0,0]")).results();
    assertThat(results.times())
        .isEqualTo(TimeColumn.ofNanos(0, 333_333_333, 666_666_667, 1_000_000_000));
  }

  @Test
  void arraysOfUnequalLengthAreRejected() {
    TimedCalls<?> calls =
        TimedCalls.of("unpack column=x,y rate=1")
            .feed(rows("x y", "0 [1,2] [3]", "1 - [3]", "2 [4,5] [6,7]"));
    assertThat(calls.lines()).containsExactly("2 4.0 6.0", "3 5.0 7.0");
    assertThat(calls.rejected).hasSize(2).first().asString().endsWith("x has 2, and y has 1");
  }

  @Test
  void samplesPastTheLastPossibleTimeAreRejected() {
    TimedCalls<?> calls =
        TimedCalls.of("unpack column=x rate=1e-12").feed(rows("x", "0 [1,2]", "1 [3]"));
    assertThat(calls.lines()).containsExactly("1 3.0");
    assertThat(calls.rejected).singleElement().asString().contains("too far ahead");
  }

  @Test
  void aCallGetsAboutSixtyFiveThousandSamples() {
    Unpack unpack = new Unpack("x", 1);
    double[] half = new double[33_000];
    assertThat(unpack.rowsPerCall(Runs.x(DoubleArrayColumn.of(half, half, half)), unpack.init()))
        .isEqualTo(2);
  }
}
