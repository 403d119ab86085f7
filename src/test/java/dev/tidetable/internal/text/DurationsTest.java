package dev.tidetable.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "500ms,PT0.5S,500ms",
    "60s,PT1M,1m",
    "1.5h,PT90M,90m",
    "1d,PT24H,1d",
    "0,PT0S,0s",
    "250us,PT0.00025S,250us"
  })
  void readsAndPrints(String text, Duration duration, String printed) {
    assertThat(Durations.parse(text)).isEqualTo(duration);
    assertThat(Durations.format(duration)).isEqualTo(printed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "5 | has no unit; try 5s, 5m or 5h",
        "1M | has an unknown unit",
        "-1s | is negative",
        "soon | is not a duration",
        "0.5ns | is finer than a nanosecond",
        "999999d | is past the limit"
      })
  void saysWhatIsWrong(String text, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Durations.parse(text))
        .withMessageStartingWith("\"" + text + "\" " + fault);
  }

  @Property(seed = "1")
  void readsBackWhatItPrints(@ForAll @LongRange(min = 0) long nanos) {
    assertThat(Durations.parse(Durations.format(Duration.ofNanos(nanos)))).hasNanos(nanos);
  }
}
