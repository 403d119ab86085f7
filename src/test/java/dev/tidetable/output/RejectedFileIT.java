package dev.tidetable.output;

import static dev.tidetable.testing.KafkaFixture.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Filter;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunListener;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A topic's bad events, kept in a file. */
@Timeout(120)
class RejectedFileIT {
  private final TestBroker kafka = TestBroker.shared();
  private final String topic = kafka.newTopic("readings", 1);
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"bad.csv", "bad.jsonl"})
  void noEventLeavesAFileThatTheNextRunCannotAddTo(String name) {
    byte[] noise = new byte[2000];
    new Random(3).nextBytes(noise);
    String large = "x".repeat(16 << 20);
    kafka.produce(
        List.of(
            event(topic, 0, 1000, null, "{\"n\":1}"),
            new ProducerRecord<>(topic, 0, 1000L, noise, noise),
            new ProducerRecord<>(topic, 0, 1000L, null, large.getBytes(UTF_8))));

    try (FileStream rejected = FileStream.of(folder.resolve(name))) {
      for (int run = 0; run < 2; run++) {
        try (var processor = sum().rejected(rejected).build()) {
          assertThat(processor.runToEnd().unreadable()).isEqualTo(2);
        }
      }

      Timetable rows =
          rejected.options(ReadOptions.DEFAULTS.withEncoding("ISO-8859-1")).readTimetable();
      assertThat(rows.column("origin").toList())
          .map(origin -> String.valueOf(origin).replace(topic + ", partition 0, offset ", ""))
          .containsExactly("1", "2", "1", "2");
      assertThat(rows.text("reason").get(0)).doesNotContain("cut from");
      assertThat(rows.text("reason").get(1)).contains("cut from 16,777,216 bytes");
      assertThat(large.substring(0, 15 << 20).equals(rows.text("event").get(1))).isTrue();
    }
  }

  @Test
  void aLiveRunKeepsThemIfItsOutputFailsAtTheStop() throws IOException {
    kafka.produce(
        List.of(event(topic, 0, 1000, null, "{\"n\":1}"), event(topic, 0, 1000, null, "broken")));
    Path rejected = folder.resolve("bad.csv");
    Path removed = Files.createDirectory(folder.resolve("removed"));
    AtomicReference<EventStreamProcessor> running = new AtomicReference<>();
    RunListener stopper =
        new RunListener() {
          @Override
          public void notice(String message) {}

          @Override
          public void status(RunSummary soFar) {
            if (soFar.rejected() > 0 && removed.toFile().delete()) {
              running.get().requestStop();
            }
          }
        };
    // With no result, the output is first written at the stop.
    try (var processor =
        EventStreamProcessor.builder(input(), new Filter("n < 0"))
            .output(FileStream.of(removed.resolve("out.csv")))
            .rejected(FileStream.of(rejected).replacing())
            .listener(stopper)
            .build()) {
      running.set(processor);
      assertThatThrownBy(processor::run).hasMessageContainingAll("cannot write", "out.csv");
    }
    assertThat(rejected).content().contains("offset 1", "broken");
  }

  private ProcessorBuilder sum() {
    return EventStreamProcessor.builder(input(), new Cumsum("n"));
  }

  private KafkaStream input() {
    return KafkaStream.of(kafka.bootstrap(), topic);
  }
}
