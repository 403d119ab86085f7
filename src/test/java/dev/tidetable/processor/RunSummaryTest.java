package dev.tidetable.processor;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.options.Late;
import dev.tidetable.options.OnError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunSummaryTest {
  @ParameterizedTest
  @CsvSource({
    // rows in, out; unreadable, late, results; options; too many
    "0,    0,   0,  0,  0, ,       ,       false",
    "990,  990, 10, 0,  0, ,       ,       false",
    "989,  989, 10, 0,  0, ,       ,       true",
    "989,  989, 10, 0,  0, REJECT, ,       false",
    "989,  989, 10, 0,  0, ,       REJECT, true",
    "994,  988, 6,  6,  0, ,       ,       true",
    "994,  988, 6,  6,  0, ,       REJECT, false",
    "1000, 989, 0,  11, 0, REJECT, KEEP,   true",
    "9000, 100, 0,  0,  1, ,       ,       false",
    "9000, 99,  0,  0,  1, REJECT, REJECT, true"
  })
  void overOnePercentIsTooManyUnlessItWasAskedFor(
      long in,
      long out,
      long unreadable,
      long late,
      long results,
      OnError onError,
      Late lateRows,
      boolean tooMany) {
    long rejected = unreadable + late + results;
    RunSummary summary =
        new RunSummary(in, out, 1, late, rejected, 0, 0, 1, 0, ZERO, ZERO, late, results, 0);
    assertThat(summary.rejectedTooMany(onError, lateRows)).isEqualTo(tooMany);
  }

  @Test
  void rowsThatAStepRejectsCountButAreNotUnreadable() {
    RunSummary summary = new RunSummary(100, 98, 1, 0, 2, 0, 0, 1, 0, ZERO, ZERO, 0, 0, 2);

    assertThat(summary.unreadable()).isZero();
    assertThat(summary.rejectedTooMany()).isTrue();
    assertThat(summary.rejectedTooMany(OnError.REJECT, null)).isFalse();
  }
}
