package dev.tidetable.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.Samples.START;
import static org.example.Samples.all;
import static org.example.Samples.numbered;
import static org.example.Samples.sumsByKey;

import dev.tidetable.options.KafkaType;
import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.StreamKind;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.example.RunningSum;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class PipelineIT {
  private final TestBroker broker = TestBroker.shared();
  @TempDir Path dir;

  /** One transformation, as each library spells it. */
  private record Both(
      String name,
      Function<KStream<Integer, Integer>, KStream<Integer, String>> theirs,
      Function<Pipeline<Object, Row>, Pipeline<?, ?>> ours) {}

  private static <V> org.apache.kafka.streams.KeyValue<Integer, V> pair(int key, V value) {
    return org.apache.kafka.streams.KeyValue.pair(key, value);
  }

  private static final List<Both> TRANSFORMATIONS =
      List.of(
          new Both(
              "map",
              ints -> ints.map((key, value) -> pair(value, value % 3 == 0 ? null : "was " + key)),
              rows ->
                  rows.map((key, row) ->
                      KeyValue.of(
                          row.get("value"), row.getLong("value") % 3 == 0 ? null : "was " + key))),
          new Both(
              "flatMap",
              ints -> ints.flatMap((key, value) -> List.of(pair(value, "a"), pair(-value, "b"))),
              rows ->
                  rows.flatMap((key, row) ->
                      List.of(
                          KeyValue.of(row.getLong("value"), "a"),
                          KeyValue.of(-row.getLong("value"), "b")))),
          new Both(
              "mapValues",
              ints -> ints.mapValues(value -> "#" + value),
              rows -> rows.mapValues(row -> "#" + row.get("value"))),
          new Both(
              "flatMapValues",
              ints -> ints.flatMapValues(value -> Collections.nCopies(value % 3, "#" + value)),
              rows ->
                  rows.flatMapValues(row ->
                      Collections.nCopies((int) row.getLong("value") % 3, "#" + row.get("value")))),
          new Both(
              "filter",
              ints -> ints.filter((key, value) -> value % 2 == 0).mapValues(v -> v.toString()),
              rows -> rows.filter((key, row) -> row.getLong("value") % 2 == 0)));

  @Test
  void eachTransformationWritesTheRecordsThatKafkaStreamsDoes() {
    String in = broker.newTopic("int-topic", 1);
    var ints = Serdes.Integer().serializer();
    broker.produce(
        IntStream.range(0, 50)
            .mapToObj(i ->
                new ProducerRecord<>(
                    in,
                    0,
                    START.toEpochMilli() + i / 2,
                    ints.serialize(in, i % 7 == 0 ? null : i % 5),
                    ints.serialize(in, 11 * i)))
            .toList());
    StreamsBuilder topology = new StreamsBuilder();
    KStream<Integer, Integer> source =
        topology.stream(in, Consumed.with(Serdes.Integer(), Serdes.Integer()));
    for (Both both : TRANSFORMATIONS) {
      broker.createTopic(in + both.name(), 1, Map.of());
      both.theirs()
          .apply(source)
          .to(in + both.name(), Produced.with(Serdes.Integer(), Serdes.String()));
    }
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "application.id",
            in,
            "bootstrap.servers",
            broker.bootstrap(),
            "state.dir",
            dir.toString()));
    try (KafkaStreams streams = new KafkaStreams(topology.build(), settings)) {
      streams.start();
      for (Both both : TRANSFORMATIONS) {
        KafkaStream input =
            KafkaStream.of(broker.bootstrap(), in).keyType(KafkaType.INT).valueType(KafkaType.INT);
        KafkaStream out = StreamKind.topic().keyType(KafkaType.INT).valueType(KafkaType.STRING);
        both.ours()
            .apply(Pipeline.from(input))
            .options(run -> run.state(dir.resolve(both.name())))
            .untilEnd()
            .to(out);
        List<String> ours = described(broker.readCommitted(out.name()));
        assertThat(ours).hasSizeGreaterThanOrEqualTo(25);
        broker.awaitCommitted(in + both.name(), ours.size());
        assertThat(ours)
            .as(both.name())
            .isEqualTo(described(broker.readCommitted(in + both.name())));
      }
    }
  }

  private static List<String> described(List<ConsumerRecord<byte[], byte[]>> records) {
    return records.stream()
        .map(it -> it.timestamp() + Arrays.toString(it.key()) + Arrays.toString(it.value()))
        .toList();
  }

  private static Pipeline<Object, Row> sumsOfTheFirst(int rows, EventStream in) {
    return Pipeline.from(in)
        .filter((key, row) -> row.getLong("x") < rows)
        .mapValues(row -> Map.of("n", row.getLong("x")))
        .apply(new RunningSum("n"))
        .options(run -> run.groupBy("key").rows(10));
  }

  @ParameterizedTest
  @EnumSource
  void runsFromAndToEveryKindOfStream(StreamKind kind) {
    Timetable expected = sumsByKey(numbered(0, 45));
    List<Object> seen = new ArrayList<>();
    sumsOfTheFirst(45, kind.of(numbered(0, 90), dir))
        .mapValues(row -> row.getLong("sum"))
        .untilEnd()
        .forEach((key, sum) -> seen.add(sum));
    assertThat(seen).containsExactlyInAnyOrderElementsOf(expected.column("sum").toList());

    EventStream out = kind.create(dir);
    sumsOfTheFirst(45, InMemoryStream.of(numbered(0, 90))).to(out);
    assertThat(all(out, "key", "sum")).isEqualTo(expected);
  }

  @Test
  void betweenTopicsEachResultIsWrittenOnceThroughAFailureAndAStop() {
    KafkaStream in = StreamKind.topic().partitions(3);
    KafkaStream out = StreamKind.topic();
    Function<Long, Pipeline<Object, Row>> failingAt =
        sum ->
            sumsOfTheFirst(1000, in)
                .filter((key, row) -> 1 / (row.getLong("sum") - sum) < 2)
                .options(run -> run.state(dir));
    in.writeTimetable(numbered(0, 60));
    try (EventStreamProcessor live = failingAt.apply(-1L).to(out)) {
      broker.awaitCommitted(out.name(), 60);
      assertThat(live.stop().rowsOut()).isEqualTo(60);
    }
    in.writeTimetable(numbered(60, 200));
    Timetable expected = sumsByKey(numbered(0, 200));
    assertThatThrownBy(() -> failingAt.apply(expected.longs("sum").lastOr(0)).untilEnd().to(out))
        .hasMessageContaining("by zero");
    failingAt.apply(-1L).untilEnd().to(out);
    assertThat(all(out, "key", "sum")).isEqualTo(expected);
  }

  private enum Level {
    LOW
  }

  private record Reading(int x, Double missing, Level level) {}

  @Test
  void aRecordBecomesColumnsOfItsDeclaredTypes() {
    InMemoryStream out = InMemoryStream.create();
    Pipeline.from(InMemoryStream.of(numbered(5, 6)))
        .mapValues(row -> new Reading((int) row.getLong("x"), null, Level.LOW))
        .to(out);
    assertThat(out.preview())
        .isEqualTo(
            Timetable.builder()
                .times(START.plusSeconds(5))
                .longs("x", 5)
                .column("missing", Column.repeat(ColumnType.DOUBLE, null, 1))
                .text("level", "LOW")
                .text("key", "k2")
                .build());
  }
}
