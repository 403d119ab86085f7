package dev.tidetable.builtin;

import static dev.tidetable.builtin.TimedCalls.rows;
import static dev.tidetable.builtin.TimedCalls.second;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.table.Timetable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PivotTest {
  private static final String PIVOT = "pivot by=name column=x names=a,b";

  @Test
  void aRowWaitsForALaterOneOrAWakeUpOrTheEnd() {
    TimedCalls<?> calls = TimedCalls.of(PIVOT);
    assertThat(calls.feed(rows("name x", "1 a 1", "1 b 2", "2 b 3")).lines())
        .containsExactly("1 1 2");
    assertThat(calls.feed(rows("name x", "2 a 4")).lines()).isEmpty();
    assertThat(calls.until(second(2)).lines()).containsExactly("2 4 3");
    assertThat(calls.feed(rows("name x", "3 a 5.5")).end().lines()).containsExactly("3 5.5 -");
    assertThat(calls.end().lines()).isEmpty();
  }

  @Test
  void aValueForATimeThatWasGivenGetsARowOfItsOwnAndAnOlderOneIsRejected() {
    TimedCalls<?> calls = TimedCalls.of(PIVOT).feed(rows("name x", "2 a 1")).until(second(2));
    assertThat(calls.feed(rows("name x", "1 b 2", "2 b 3")).end().lines())
        .containsExactly("2 1 -", "2 - 3");
    assertThat(calls.rejected).singleElement().asString().startsWith("[b, 2] pivot has gone on");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 9})
  void ofTwoValuesTheLastCountsAndTheOtherIsRejected(int most) {
    TimedCalls<?> calls =
        TimedCalls.of(PIVOT)
            .feed(rows("name x", "1 a 1", "1 b 2", "1 b 2", "1 a 3", "1 a -", "2 a 4"), most);
    assertThat(calls.end().lines()).containsExactly("1 3 2", "2 4 -");
    assertThat(calls.rejected).singleElement().asString().startsWith("[a, 1] a later row has");
  }

  @Test
  void otherNamesAreLeftOutWithANotice() {
    TimedCalls<?> calls = TimedCalls.of(PIVOT).feed(rows("name x", "1 c 1", "2 a 2", "3 - 3"));
    assertThat(calls.end().lines()).containsExactly("2 2 -");
    assertThat(calls.notices).first().asString().contains("not among names", "\"c\"");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 9})
  void namesMayBeNumbersAndValuesSeveralColumnsOfAnyType(int most) {
    Timetable results =
        TimedCalls.of("pivot by=id column=x,note names=7,8")
            .feed(rows("key id x note", "1 k 7 1 -", "1 k 7 - ok", "1 m 8 2 bad"), most)
            .end()
            .results();
    assertThat(results).isEqualTo(rows("x_7 x_8 note_7 note_8 key", "1 1 2 ok bad m"));
  }

  @Test
  void aKeyThatIsTheNameIsNotKept() {
    assertThat(
            TimedCalls.of("pivot by=key column=x names=a,b")
                .feed(rows("key x", "1 a 1", "1 b 2"))
                .end()
                .results())
        .isEqualTo(rows("a b", "1 1 2"));
  }
}
