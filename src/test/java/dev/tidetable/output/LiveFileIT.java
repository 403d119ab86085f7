package dev.tidetable.output;

import static dev.tidetable.testing.KafkaFixture.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunListener;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.LongColumn;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A run with no end, whose results go to a file. */
@Timeout(180)
class LiveFileIT {
  private static final long START = 1_700_000_040;

  private final List<String> notices = new ArrayList<>();
  @TempDir Path folder;

  @Test
  void aLiveRunThatFailsKeepsItsResultsAndOneWithAnEndKeepsNone() throws IOException {
    String topic = topicOfOneRowASecond(6000);
    Path file = folder.resolve("out.csv");
    StatelessFunction failing =
        window -> {
          if (window.times().instant(0).getEpochSecond() == START + 5000) {
            throw new IllegalStateException("too far");
          }
          return window.select("n");
        };
    try (var processor = builder(topic, failing, file, () -> {}).build()) {
      assertThatThrownBy(processor::runToEnd).hasMessageContaining("too far");
    }
    assertThat(folder).isEmptyDirectory();

    try (var processor = builder(topic, failing, file, () -> {}).build()) {
      assertThatThrownBy(processor::run).hasMessageContaining("too far");
    }
    assertThat(rows(file))
        .isEqualTo(IntStream.range(0, 5000).mapToObj(n -> time(n) + "," + n).toList());
    assertThat(notices).singleElement().asString().contains("kept the 5,000 results", time(4999));
  }

  @Test
  void aStopInABacklogKeepsWholeWindowsAndSaysWhereItStopped() throws IOException {
    Path file = folder.resolve("out.csv");
    StatelessFunction counting =
        window -> window.first(1).select("n").with("n", LongColumn.of(window.rowCount()));
    AtomicReference<EventStreamProcessor> running = new AtomicReference<>();
    Runnable stopAndDawdle =
        () -> {
          if (running.get().summary().rowsIn() > 0) {
            running.get().requestStop();
            Await.sleep(Duration.ofMillis(600));
          }
        };
    RunSummary summary;
    try (var processor =
        builder(topicOfOneRowASecond(60_000), counting, file, stopAndDawdle)
            .duration(Duration.ofMinutes(1))
            .build()) {
      running.set(processor);
      summary = processor.run();
    }
    int windows = (int) (summary.rowsIn() - summary.waiting()) / 60;
    assertThat(windows).isBetween(1, 999);
    assertThat(rows(file))
        .isEqualTo(IntStream.range(0, windows).mapToObj(n -> time(60 * n) + ",60").toList());
    assertThat(notices)
        .singleElement()
        .asString()
        .contains("stopped before the end", time(60 * (windows - 1)), "Left unprocessed");
  }

  @Test
  void whatWasFlushedOutlivesAKill() throws IOException {
    Path results = Files.writeString(folder.resolve("out.json"), "earlier");
    Path rejected = folder.resolve("bad.csv");
    String line = "run cumsum column=n --in - --order arrival --out out.json --rejected bad.csv";
    try (CliProcess run = Processes.cli(line.split(" ")).in(folder).openStdin().start()) {
      String rows = "time,n\n%s,1\n%s,2\nnever,3\n".formatted(time(0), time(1));
      run.stdin().write(rows.getBytes(UTF_8));
      run.stdin().flush();
      Await.until(
          () -> Files.readString(results).contains("\"sum\":3") && Files.exists(rejected),
          Duration.ofMinutes(1),
          () -> "both files; stderr has:\n" + run.stderr());
      run.sigkill();
    }
    assertThat(results)
        .hasContent(
            "[\n{\"timestamp\":\"%s\",\"sum\":1},\n{\"timestamp\":\"%s\",\"sum\":3}\n]"
                .formatted(time(0), time(1)));
    assertThat(rows(rejected)).singleElement().asString().contains("line 4", "never,3");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out.json", "bad.csv");
  }

  private ProcessorBuilder builder(
      String topic, StatelessFunction function, Path file, Runnable onStatus) {
    return EventStreamProcessor.builder(
            KafkaStream.of(TestBroker.shared().bootstrap(), topic), function)
        .output(FileStream.of(file).replacing())
        .listener(
            new RunListener() {
              @Override
              public void notice(String message) {
                notices.add(message);
              }

              @Override
              public void status(RunSummary soFar) {
                onStatus.run();
              }
            });
  }

  private static String topicOfOneRowASecond(int rows) {
    TestBroker kafka = TestBroker.shared();
    String topic = kafka.newTopic("backlog", 1);
    kafka.produce(
        IntStream.range(0, rows)
            .mapToObj(n -> event(topic, 0, (START + n) * 1000, null, "{\"n\":" + n + "}"))
            .toList());
    return topic;
  }

  private static String time(int second) {
    return Instant.ofEpochSecond(START + second).toString();
  }

  private static List<String> rows(Path file) throws IOException {
    return Files.readAllLines(file).stream().skip(1).toList();
  }
}
