package dev.tidetable.internal.connector.kafka;

import static dev.tidetable.testing.KafkaFixture.text;
import static dev.tidetable.testing.KafkaFixture.uniqueName;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Filter;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.options.OnError;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Other programs' events, and bad ones, through a real broker and the job. */
@Timeout(120)
class ForeignEventsIT {
  private static final String REGISTRY_PREFIX = "\0\0\0\0\7";

  private final TestBroker kafka = TestBroker.shared();
  private final String in = kafka.newTopic("foreign", 1);
  private final String out = uniqueName("results");
  private final String rejected = out + ".rejected";
  @TempDir Path state;

  @Test
  void badEventsAreSetAsideOnceWithTheirBytesAndTheRestIsSummed() {
    List<ProducerRecord<byte[], byte[]>> events =
        List.of(
            event("a", "{'R':'broken'}"),
            event("b", "{'R':20,'unread':1}"),
            event("c", "{'R': 1, 'T': "),
            event(null, "{'R':20.5,'unread':'bad'}"),
            event("e", "[{'R':1},{'R':2},{'R':'x'}]"),
            event("f", null),
            event("\377\376", "{'R':'21'}"),
            event("h", REGISTRY_PREFIX + "{'R':100}"),
            event("\377", REGISTRY_PREFIX + "\2\6abc\377"),
            event("j", "{'R':null}"),
            event("k", "{}"),
            event("l", "[{'R':1000},{'R':2000}]"));
    events.get(2).headers().add("trace", bytes("t-1"));
    kafka.produce(events);

    RunSummary summary = run(sum());

    assertThat(List.of(summary.rejected(), summary.skipped())).containsExactly(4L, 1L);
    assertThat(contents(out))
        .containsExactly(
            "b {'sum':20.0}",
            "null {'sum':40.5}",
            "\377\376 {'sum':61.5}",
            "h {'sum':161.5}",
            "j {'sum':null}",
            "k {'sum':null}",
            "l {'sum':1161.5}",
            "l {'sum':3161.5}");

    kafka.produce(List.of(event("m", "{'R':0.5}")));
    assertThat(run(sum()).rejected()).isZero();
    assertThat(contents(out)).hasSize(9).endsWith("m {'sum':3162.0}");
    List<ConsumerRecord<byte[], byte[]>> aside = kafka.readCommitted(rejected);
    assertThat(aside)
        .map(record -> header(record, "tidetable-offset"))
        .containsExactly("0", "2", "4", "8");
    for (ConsumerRecord<byte[], byte[]> record : aside) {
      ProducerRecord<byte[], byte[]> original =
          events.get(Integer.parseInt(header(record, "tidetable-offset")));
      assertThat(record.key()).isEqualTo(original.key());
      assertThat(record.value()).isEqualTo(original.value());
      assertThat(header(record, "tidetable-source")).isEqualTo(in);
      assertThat(header(record, "tidetable-partition")).isEqualTo("0");
    }
    assertThat(header(aside.get(0), "tidetable-reason")).contains("\"R\"", "broken");
    assertThat(header(aside.get(1), "trace")).isEqualTo("t-1");
    assertThat(header(aside.get(3), "tidetable-reason")).contains("Avro");
  }

  @Test
  void fieldsThatComeLateOrHaveTheRecordsOwnNamesReachTheResults() {
    List<ProducerRecord<byte[], byte[]>> events =
        new ArrayList<>(
            Collections.nCopies(99_999, event("own", "{'R':1,'key':'k','timestamp':5}")));
    events.add(event("own", "{'R':9007199254740993,'late':true}"));
    kafka.produce(events);

    run(processor(new Filter("R > 0")).rows(1000));

    List<String> results = contents(out);
    assertThat(results.size()).isEqualTo(100_000);
    assertThat(results.get(0).replace(",'late':null", ""))
        .isEqualTo("own {'R':1,'key':'k','timestamp':5}");
    assertThat(results.get(99_999))
        .isEqualTo("own {'R':9007199254740993,'key':null,'timestamp':null,'late':true}");
  }

  @Test
  void aSumPastTheLargestWholeNumberStopsARunThatIsToFail() {
    kafka.produce(List.of(event("a", "{'R':" + Long.MAX_VALUE + "}"), event("a", "{'R':1}")));
    assertThatThrownBy(() -> run(sum().onError(OnError.FAIL)))
        .isInstanceOf(TidetableException.class)
        .hasMessageContainingAll("cumsum", "64");
    assertThat(contents(out)).isEmpty();
  }

  @Test
  void noFloodOfBadEventsStopsARunThatHasReadGoodOnes() {
    kafka.produce(Collections.nCopies(10, event("a", "{'R':1}")));
    kafka.produce(Collections.nCopies(5000, event("a", "R=1")));
    kafka.produce(Collections.nCopies(25, event("a", "{'R':1}")));
    String elsewhere = uniqueName("aside");
    // Less than one of the producer's batches.
    kafka.createTopic(elsewhere, 1, Map.of("max.message.bytes", "2000"));

    run(sum().rejected(KafkaStream.of(kafka.bootstrap(), elsewhere)));

    assertThat(contents(out)).hasSize(35).endsWith("a {'sum':35}");
    assertThat(contents(elsewhere)).hasSize(5000).containsOnly("a R=1");
    assertThat(kafka.topics()).doesNotContain(rejected);
  }

  @Test
  void aBadEventThatItsTopicCannotTakeIsCutAndKeepsItsOrigin() {
    kafka.createTopic(rejected, 1, Map.of("max.message.bytes", "1048588"));
    String roomy = uniqueName("roomy");
    kafka.createTopic(roomy, 1, Map.of("max.message.bytes", "3000000"));
    // Random bytes grow when they are compressed.
    byte[] noise = new byte[1_048_450];
    new Random(7).nextBytes(noise);
    byte[] packable = bytes("{'R':1,'a':'" + "a".repeat(18 << 20) + "'}");
    List<ProducerRecord<byte[], byte[]>> events =
        List.of(
            new ProducerRecord<>(roomy, 0, 1000L, null, bytes("{'R':1}")),
            new ProducerRecord<>(roomy, 0, 1000L, bytes("k"), noise),
            new ProducerRecord<>(roomy, 0, 1000L, null, packable),
            new ProducerRecord<>(roomy, 0, 1000L, noise, bytes("bad")),
            new ProducerRecord<>(roomy, 0, 1000L, null, bytes("{'R':2}")));
    events.get(3).headers().add("huge", noise).add("trace", bytes("t-1"));
    try (var producer = kafka.producer(Map.of("compression.type", "lz4"))) {
      events.forEach(event -> Await.result(() -> producer.send(event).get()));
    }

    run(processor(roomy, new Cumsum("R")));

    assertThat(contents(out)).containsExactly("null {'sum':1}", "null {'sum':3}");
    List<ConsumerRecord<byte[], byte[]>> aside = kafka.readCommitted(rejected);
    assertThat(aside)
        .map(record -> header(record, "tidetable-offset") + " " + header(record, "tidetable-cut"))
        .containsExactly("1 1048451", "2 " + packable.length, "3 2096921");
    assertThat(header(aside.get(1), "tidetable-reason")).contains("16 MB", "cut from 18,874,382");
    assertIsMostOfAMegabyteOf(noise, aside.get(0).value());
    assertIsMostOfAMegabyteOf(packable, aside.get(1).value());
    assertIsMostOfAMegabyteOf(noise, aside.get(2).key());
    assertThat(text(aside.get(2).value()) + header(aside.get(2), "trace")).isEqualTo("badt-1");
  }

  private static void assertIsMostOfAMegabyteOf(byte[] whole, byte[] kept) {
    assertThat(Arrays.mismatch(whole, kept)).isEqualTo(kept.length).isGreaterThan(1_047_000);
  }

  @Test
  void aReaderLosesNoGoodRowAmongManyBadEvents() {
    kafka.produce(
        IntStream.range(0, 300)
            .mapToObj(n -> event("a", n % 3 == 0 ? "{'R':" + n + "}" : "bad"))
            .toList());
    List<Object> read = new ArrayList<>();
    try (KafkaStream stream = KafkaStream.of(kafka.bootstrap(), in).rows(50)) {
      read.addAll(stream.readTimetable().column("R").toList());
      read.addAll(stream.readTimetable().column("R").toList());
    }
    assertThat(read).isEqualTo(IntStream.range(0, 100).mapToObj(n -> 3L * n).toList());
  }

  @Test
  void oneBadEventStopsARunThatIsToFail() {
    kafka.produce(List.of(event("a", "{'R':1}"), event("a", "{'R':2}"), event("a", "{'R':[]}")));
    assertThatThrownBy(() -> run(sum().onError(OnError.FAIL)))
        .hasMessageContainingAll("offset 2", "\"R\"");
    assertThat(contents(rejected)).isEmpty();
  }

  @Test
  void anyTableComesBackEqualWithItsSchema() {
    Random random = new Random(15);
    for (int round = 0; round < 12; round++) {
      Timetable table = RecordPropertiesTest.tableFrom(random).sortByTime();
      try (KafkaStream stream =
          KafkaStream.of(kafka.bootstrap(), uniqueName("round-trip"))
              .options(ReadOptions.DEFAULTS.withSchema(table.schema()))
              .rows(Math.max(1, table.rowCount()))) {
        stream.writeTimetable(table);
        assertThat(stream.readTimetable()).isEqualTo(table);
      }
    }
  }

  private ProcessorBuilder sum() {
    return processor(new Cumsum("R"));
  }

  private ProcessorBuilder processor(StreamFunction<?> function) {
    return processor(in, function);
  }

  private ProcessorBuilder processor(String input, StreamFunction<?> function) {
    return EventStreamProcessor.builder(KafkaStream.of(kafka.bootstrap(), input), function)
        .output(KafkaStream.of(kafka.bootstrap(), out))
        .state(state);
  }

  private static RunSummary run(ProcessorBuilder builder) {
    try (EventStreamProcessor processor = builder.build()) {
      return processor.runToEnd();
    }
  }

  /** Each character is a byte, and ' stands for a quote. */
  private ProducerRecord<byte[], byte[]> event(@Nullable String key, @Nullable String value) {
    return new ProducerRecord<>(in, 0, 1000L, bytes(key), bytes(value));
  }

  private static byte @Nullable [] bytes(@Nullable String text) {
    return text == null ? null : text.replace('\'', '"').getBytes(ISO_8859_1);
  }

  private List<String> contents(String topic) {
    return kafka.readCommitted(topic).stream()
        .map(record ->
            (record.key() == null ? null : new String(record.key(), ISO_8859_1))
                + " "
                + text(record.value()).replace('"', '\''))
        .toList();
  }

  private static String header(ConsumerRecord<byte[], byte[]> record, String name) {
    return text(record.headers().lastHeader(name).value());
  }
}
