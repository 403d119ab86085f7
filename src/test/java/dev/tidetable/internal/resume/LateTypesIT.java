package dev.tidetable.internal.resume;

import static dev.tidetable.testing.KafkaFixture.event;
import static dev.tidetable.testing.KafkaFixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunListener;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Between topics, an event's fate depends on neither restarts nor readers. */
@Timeout(120)
class LateTypesIT {
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  private final KafkaFixture kafka = TestBroker.shared();
  private final String in = kafka.newTopic("late", 2);
  private final String out = KafkaFixture.uniqueName("typed");
  private final List<String> notices = new CopyOnWriteArrayList<>();
  @TempDir Path dir;
  private int events;

  /** Writes an event, with single quotes for double ones. */
  private void write(int partition, String body) {
    kafka.produce(
        List.of(event(in, partition, FIRST_MILLIS + events++, "k", body.replace('\'', '"'))));
  }

  private ProcessorBuilder builder(int parallelism, String where) {
    return EventStreamProcessor.builder(
            KafkaStream.of(kafka.bootstrap(), in), SumRun.builtin("filter", "where=" + where))
        .output(KafkaStream.of(kafka.bootstrap(), out))
        .parallelism(parallelism)
        .listener(
            new RunListener() {
              @Override
              public void notice(String message) {
                notices.add(message);
              }
            })
        .state(dir.toUri().toString());
  }

  private List<String> bodies(String topic) {
    return kafka.readCommitted(topic).stream().map(record -> text(record.value())).toList();
  }

  /** Each result's fields that have a value. */
  private List<String> results() {
    return bodies(out).stream()
        .map(body -> body.replaceAll(",\"\\w+\":null", "").replace('"', '\''))
        .toList();
  }

  private void writeFirstValues() {
    write(0, "{'n':1,'v':50,'id':9007199254740993,'note':'n/a'}");
  }

  /** Each would get another verdict from a reader that had not heard of the first values. */
  private void writeLaterValues() {
    write(1, "{'n':2,'v':'n/a'}");
    write(1, "{'n':3,'v':51.5}");
    write(1, "{'n':4,'id':0.5}");
    write(1, "{'n':5,'note':7}");
    write(1, "{'n':6,'note':'x','v':923456789.12345678}");
  }

  private void assertOutcome() {
    assertThat(results())
        .containsExactlyInAnyOrder(
            "{'n':1,'v':50,'id':9007199254740993,'note':'n/a'}",
            "{'n':3,'v':51.5}",
            "{'n':5,'note':'7'}",
            "{'n':6,'v':923456789.1234568,'note':'x'}");
    assertThat(bodies(out + ".rejected"))
        .containsExactlyInAnyOrder("{\"n\":2,\"v\":\"n/a\"}", "{\"n\":4,\"id\":0.5}");
    assertThat(notices).anyMatch(notice -> notice.matches("column \"v\" .* rounded.*"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void lateTypesOutlastARestart(int parallelism) {
    builder(parallelism, "n > 0").build().runToEnd();
    writeFirstValues();
    builder(parallelism, "n > 0").build().runToEnd();
    writeLaterValues();
    builder(parallelism, "n > 0").build().runToEnd();

    assertOutcome();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void lateTypesReachEveryReader(int parallelism) {
    write(0, "{'n':0}");
    ProcessorBuilder live = builder(parallelism, "n > 0").maxDelay(Duration.ZERO);
    try (EventStreamProcessor run = live.checkpointEvery(Duration.ofMillis(200)).build().start()) {
      writeFirstValues();
      kafka.awaitCommitted(out, 1);
      writeLaterValues();
      kafka.awaitCommitted(out, 4);
      kafka.awaitCommitted(out + ".rejected", 2);
      run.stop();
    }

    assertOutcome();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void severalInputsShareTheTypeOfAName(boolean toTopic) throws IOException {
    String other = kafka.newTopic("other", 1);
    Path file = dir.resolve("out.jsonl");
    write(0, "{'n':1,'v':'n/a'}");
    List<String> unread = new ArrayList<>(Collections.nCopies(1000, "{\"n\":0}"));
    unread.add("{\"n\":2,\"v\":50}");
    kafka.produce(
        unread.stream().map(body -> event(other, 0, FIRST_MILLIS + 1, "k", body)).toList());
    ProcessorBuilder merged =
        EventStreamProcessor.builder(
                KafkaStream.of(kafka.bootstrap(), in), SumRun.builtin("filter", "where=n == 2"))
            .input(KafkaStream.of(kafka.bootstrap(), other));

    (toTopic
            ? merged.output(KafkaStream.of(kafka.bootstrap(), out)).state(dir)
            : merged.output(FileStream.of(file)))
        .build()
        .drain();

    assertThat(toTopic ? bodies(out) : Files.readAllLines(file))
        .singleElement()
        .asString()
        .contains("\"v\":\"50\"");
  }

  @Test
  void aColumnThatNoStepComputesGoesOutAsItCame() {
    write(0, "{'price':'0.10000000','qty':923456789.12345678,'samples':[1.5,2.0]}");
    write(0, "{'price':'0.20000000','qty':0.00000001,'samples':[]}");

    builder(1, "qty > 0 && price > 0").build().runToEnd();

    assertThat(bodies(out)).isEqualTo(bodies(in));
  }
}
