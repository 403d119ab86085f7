package dev.tidetable.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.MapColumns;
import dev.tidetable.builtin.Spectrum;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FunctionNoticeTest {
  @Test
  void theListenerHearsTheFirstNoticeOfAnyStep() {
    Timetable rows =
        Timetable.builder()
            .every(Duration.ofSeconds(1), Instant.EPOCH)
            .longs("x", 1, 0, 1, 0)
            .build();
    List<String> notices = new ArrayList<>();
    RunListener listener =
        new RunListener() {
          @Override
          public void notice(String message) {
            notices.add(message);
          }
        };
    try (var processor =
        EventStreamProcessor.builder(InMemoryStream.of(rows).rows(2), new MapColumns("y", "1 / x"))
            .then(new Spectrum("y", 1))
            .output(InMemoryStream.create())
            .listener(listener)
            .build()) {
      processor.runToEnd();
    }
    assertThat(notices).singleElement().asString().contains("\"y\" does at 1970-01-01T00:00:01Z");
  }
}
