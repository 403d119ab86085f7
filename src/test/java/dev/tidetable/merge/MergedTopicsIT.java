package dev.tidetable.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Asof;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunListener;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two topics with 3 and 2 partitions, of which the second has its times in a field. */
@Timeout(180)
class MergedTopicsIT {
  private static final long HISTORY = 1_700_000_000_000L;

  private final KafkaFixture kafka = TestBroker.shared();
  private final String a = kafka.newTopic("a", 3);
  private final String b = kafka.newTopic("b", 2);
  private final String out = KafkaFixture.uniqueName("merged");
  private final List<Trace.Event> events = new ArrayList<>();
  private final Random random = new Random(1);

  @TempDir Path dir;

  @Test
  void aBackfillGivesWhatFilesWouldAcrossStartsAndParallelisms() {
    long next = HISTORY;
    for (int parallelism : new int[] {3, 1, 2}) {
      writeShuffled(next, 4000);
      next += 60_000;
      assertThat(between().idle(Duration.ZERO).parallelism(parallelism).build().runToEnd().late())
          .isZero();
    }
    InMemoryStream inMemory = InMemoryStream.create();
    try (EventStreamProcessor local = builder().output(inMemory).build()) {
      local.runToEnd();
    }

    assertThat(results()).isEqualTo(Trace.expected(events));
    assertThat(Trace.of(inMemory.rows(Integer.MAX_VALUE).readTimetable()))
        .isEqualTo(Trace.expected(events));
    assertThatThrownBy(() ->
            EventStreamProcessor.builder("b", second(), new Trace())
                .input("a", topic(a))
                .groupBy("key")
                .name(a + "-to-" + out)
                .state(dir)
                .output(topic(out))
                .build()
                .runToEnd())
        .hasMessageContainingAll("is of another run", "input topic");
  }

  @Test
  void aFeedThatRunsBehindLosesNoRowsAndOneThatStopsHoldsNoneUp() {
    try (EventStreamProcessor processor =
            between().idle(Duration.ofSeconds(6)).parallelism(2).build().start();
        KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
      for (int tick = 0; tick < 50; tick++) {
        producer.send(event("a", System.currentTimeMillis()));
        producer.send(event("b", System.currentTimeMillis() - 3000));
        Await.sleep(Duration.ofMillis(100));
      }
      kafka.awaitCommitted(out, events.size());

      assertThat(processor.stop().late()).isZero();
    }
    assertThat(results()).isEqualTo(Trace.expected(events));
  }

  @Test
  void aScheduledRunLeavesRowsThatAnInputHasNotReached() {
    long now = System.currentTimeMillis();
    List<String> notices = new CopyOnWriteArrayList<>();
    RunListener listener =
        new RunListener() {
          @Override
          public void notice(String message) {
            notices.add(message);
          }
        };
    kafka.produce(
        IntStream.range(0, 100)
            .mapToObj(i -> event(i < 80 ? "a" : "b", now - 100_000 + 1000L * (i % 80)))
            .toList());

    assertThat(between().parallelism(3).listener(listener).build().runToEnd().waiting())
        .isEqualTo(60);
    assertThat(notices).anyMatch(notice -> notice.contains(b + " had a record within --idle"));

    kafka.produce(
        IntStream.range(20, 70).mapToObj(i -> event("b", now - 100_000 + 1000L * i)).toList());
    assertThat(between().idle(Duration.ZERO).build().runToEnd().late()).isZero();
    assertThat(results()).isEqualTo(Trace.expected(events));
  }

  @Test
  void whatIsRejectedNamesItsOwnTopic() {
    kafka.produce(List.of(event("a", HISTORY + 5000), event("b", HISTORY + 5000)));
    between().idle(Duration.ZERO).groupBy().build().runToEnd();
    ProducerRecord<byte[], byte[]> late = event("b", HISTORY);
    kafka.produce(List.of(late, KafkaFixture.event(a, 0, HISTORY + 6000, "k", "garbled")));
    between().idle(Duration.ZERO).groupBy().build().runToEnd();

    assertThat(kafka.readCommitted(out + ".rejected"))
        .extracting(event ->
            KafkaFixture.text(event.headers().lastHeader("tidetable-source").value())
                + " "
                + KafkaFixture.text(event.value()))
        .containsExactlyInAnyOrder(a + " garbled", b + " " + KafkaFixture.text(late.value()));
  }

  @Test
  void oneSchemaForBothInputsGivesNeitherTheOthersColumns() {
    ReadOptions typed =
        ReadOptions.DEFAULTS.withSchema(Schema.EMPTY.with("bid", ColumnType.decimal(9, 2)));
    for (int start = 0; start < 2; start++) {
      kafka.produce(
          List.of(
              KafkaFixture.event(a, 0, HISTORY + start, "k", "{\"qty\":1}"),
              KafkaFixture.event(b, 0, HISTORY + start, "k", "{\"bid\":" + start + ".5}")));
      EventStreamProcessor.builder("a", topic(a).options(typed), new Asof("b"))
          .input("b", topic(b).options(typed))
          .idle(Duration.ZERO)
          .output(topic(out))
          .state(dir)
          .build()
          .runToEnd();
    }

    assertThat(kafka.readCommitted(out))
        .extracting(result -> KafkaFixture.text(result.value()))
        .containsExactly(
            "{\"source\":\"a\",\"qty\":1,\"bid\":0.50}",
            "{\"source\":\"a\",\"qty\":1,\"bid\":1.50}");
  }

  @Test
  void typesThatClashLeaveNothingBehind() {
    kafka.produce(
        List.of(
            event("a", HISTORY),
            KafkaFixture.event(b, 0, HISTORY, "k", "{\"ts\":1700000000000,\"id\":\"x\"}")));

    assertThatThrownBy(() -> between().build().runToEnd())
        .hasMessageContaining("column \"id\" is long in a and text in b");
    assertThat(kafka.topics()).doesNotContain(out);
    assertThat(dir).isEmptyDirectory();
  }

  private ProcessorBuilder builder() {
    return EventStreamProcessor.builder("a", topic(a), new Trace())
        .input("b", second())
        .groupBy("key");
  }

  private ProcessorBuilder between() {
    return builder().output(topic(out)).state(dir);
  }

  private KafkaStream second() {
    return topic(b).options(ReadOptions.DEFAULTS.withTime("ts"));
  }

  private KafkaStream topic(String name) {
    return KafkaStream.of(kafka.bootstrap(), name);
  }

  /** Rows in no order at all, nine tenths of them in one topic. */
  private void writeShuffled(long from, int count) {
    kafka.produce(
        IntStream.range(0, count)
            .mapToObj(
                i -> event(random.nextInt(10) == 0 ? "b" : "a", from + 100L * random.nextInt(500)))
            .toList());
  }

  private ProducerRecord<byte[], byte[]> event(String input, long millis) {
    var event = new Trace.Event(input, millis, "k" + random.nextInt(7), events.size());
    events.add(event);
    return input.equals("a")
        ? KafkaFixture.event(a, null, millis, event.key(), "{\"id\":" + event.id() + "}")
        : KafkaFixture.event(
            b,
            null,
            System.currentTimeMillis(),
            event.key(),
            "{\"ts\":" + millis + ",\"id\":" + event.id() + "}");
  }

  private Map<Long, Long> results() {
    try (KafkaStream results = topic(out).rows(Integer.MAX_VALUE).timeout(Duration.ZERO)) {
      return Trace.of(results.readTimetable());
    }
  }
}
