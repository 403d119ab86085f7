package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The joins between topics that are partitioned in different ways. */
@Timeout(120)
class AsofTopicsIT {
  private static final TestBroker KAFKA = TestBroker.shared();

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({"WITHIN_2S, 1, false", "TWO_JOINS, 3, true"})
  void agreesWithPandas(PandasCase join, int parallelism, boolean stops) {
    Map<String, KafkaStream> inputs = new LinkedHashMap<>();
    for (String name : join.inputs()) {
      inputs.put(name, topic(KAFKA.newTopic(name, 2 + inputs.size())));
    }
    String out = KafkaFixture.uniqueName("joined");
    String copies = KafkaFixture.uniqueName("copies");
    Path names = new Jobs(dir).file("names.csv", "symbol,name", "A,Acme", "B,Bolt");
    String steps = join.steps + " then tee to=copies then lookup file=" + names + " on=symbol";
    // The rows have a gap here, after which the first trades need the stored quotes.
    Instant gap = Instant.ofEpochSecond(1_700_000_050);
    for (boolean early : stops ? List.of(true, false) : List.of(false)) {
      inputs.forEach((name, topic) -> {
        Timetable rows =
            PandasCase.table(name).where(row -> !stops || row.time().isBefore(gap) == early);
        topic.writeTimetable(rows.with(Timetable.KEY, rows.column("symbol")));
      });
      try (var processor =
          Jobs.of(steps, inputs)
              .groupBy(join.groupBy())
              .parallelism(parallelism)
              .idle(Duration.ZERO)
              .state(dir.resolve("state"))
              .output(topic(out))
              .output("copies", topic(copies))
              .build()) {
        assertThat(processor.runToEnd().rejected()).isZero();
      }
    }
    inputs.values().forEach(KafkaStream::close);

    Timetable expected = PandasCase.table(join.expected());
    expected = expected.with(Timetable.KEY, expected.column("symbol"));
    assertThat(read(copies)).isEqualTo(PandasCase.bySymbol(expected));
    List<Map<String, Object>> named = PandasCase.bySymbol(expected);
    Map<String, String> nameOf = Map.of("A", "Acme", "B", "Bolt");
    named.forEach(
        row -> row.compute("name", (unused, none) -> nameOf.get((String) row.get("symbol"))));
    assertThat(read(out)).isEqualTo(named);
  }

  private static KafkaStream topic(String name) {
    return KafkaStream.of(KAFKA.bootstrap(), name);
  }

  private static List<Map<String, Object>> read(String name) {
    KAFKA.awaitMarkers();
    try (KafkaStream topic = topic(name).timeout(Duration.ZERO).rows(1000)) {
      return PandasCase.bySymbol(topic.readTimetable());
    }
  }
}
