package dev.tidetable.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.Samples.START;
import static org.example.Samples.numbered;

import dev.tidetable.options.KafkaType;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.StreamKind;
import dev.tidetable.testing.TestBroker;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class KafkaStreamIT {
  private final TestBroker broker = TestBroker.shared();
  private final Timetable weather =
      Timetable.builder()
          .every(Duration.ofMinutes(15), Instant.parse("2015-11-15T00:00:24Z"))
          .doubles("Humidity", IntStream.range(0, 60).mapToDouble(i -> 36 + i / 4.0).toArray())
          .longs("AirQuality", LongStream.range(80, 140).toArray())
          .build();

  @Test
  void memoryGivesBackExactlyWhatItWasGiven() {
    assertThat(InMemoryStream.of(weather).preview()).isEqualTo(weather.first(8));
    Timetable unsorted = weather.last(5).concat(weather.first(5));
    assertThat(InMemoryStream.of(unsorted).readTimetable()).isEqualTo(unsorted);
  }

  @Test
  void aNewTopicKeepsOldRowsWithTheirTimesAndAnEmptyKey() {
    try (KafkaStream topic = StreamKind.topic().rows(10).timeout(Duration.ofSeconds(5))) {
      topic.writeTimetable(weather);
      Timetable keyed = weather.with("key", Column.repeat(ColumnType.TEXT, "", 60));
      assertThat(topic.readTimetable()).isEqualTo(keyed.slice(0, 10));
      assertThat(topic.readTimetable()).isEqualTo(keyed.slice(10, 20));
    }
  }

  @Test
  void aMissingTopicCanBeAnErrorEvenIfTheBrokerWouldCreateIt() {
    try (KafkaStream topic = StreamKind.topic().missingTopic(MissingTopic.FAIL)) {
      assertThatThrownBy(() -> topic.writeTimetable(weather))
          .isInstanceOf(TidetableException.class)
          .hasMessageContaining(topic.name());
      String other = KafkaFixture.uniqueName("made-by-the-broker");
      broker.produce(List.of(KafkaFixture.event(other, null, 0, null, "{}")));
      assertThat(broker.topics()).contains(other).doesNotContain(topic.name());
    }
  }

  @Test
  void createsAndDeletesItsTopicAndReadsRawEvents() {
    try (KafkaStream topic = StreamKind.topic()) {
      assertThat(List.of(topic.deleteTopic(), topic.createTopic(), topic.createTopic()))
          .containsExactly(false, true, false);
      topic.writeTimetable(numbered(0, 3));
      assertThat(topic.readEvents(2)).hasSize(2);
      KafkaEvent third = topic.readEvents(2).get(0);
      assertThat(third.timestamp()).isEqualTo(START.plusSeconds(2));
      assertThat(third.key()).asString().isEqualTo("k2");
      assertThat(third.value()).asString().isEqualTo("{\"x\":2}");
      assertThat(topic.readEvents(2)).isEmpty();
      assertThat(topic.deleteTopic()).isTrue();
      assertThat(broker.topics()).doesNotContain(topic.name());
    }
  }

  @Test
  void aReadWaitsForItsWindowToFill() throws InterruptedException {
    try (KafkaStream topic = StreamKind.topic().rows(4).timeout(Duration.ofSeconds(30))) {
      topic.writeTimetable(numbered(0, 2));
      Thread writer =
          new Thread(() -> {
            Await.sleep(Duration.ofMillis(300));
            KafkaStream.of(broker.bootstrap(), topic.name()).writeTimetable(numbered(2, 9));
          });
      writer.start();
      assertThat(topic.readTimetable()).isEqualTo(numbered(0, 4));
      writer.join();
    }
  }

  @Test
  void readsAndWritesTheBytesOfKafkasOwnSerializers() {
    agrees(KafkaType.INT, Serdes.Integer(), Integer.MIN_VALUE, (long) Integer.MIN_VALUE);
    agrees(KafkaType.LONG, Serdes.Long(), Long.MAX_VALUE, Long.MAX_VALUE);
    agrees(KafkaType.DOUBLE, Serdes.Double(), -0.1, -0.1);
    agrees(KafkaType.STRING, Serdes.String(), "{ not JSON é", "{ not JSON é");
  }

  private <T> void agrees(KafkaType type, Serde<T> kafkas, T value, Object cell) {
    String name = broker.newTopic("typed", 1);
    byte[] bytes = kafkas.serializer().serialize(name, value);
    broker.produce(List.of(new ProducerRecord<>(name, 0, START.toEpochMilli(), bytes, bytes)));
    try (var topic = KafkaStream.of(broker.bootstrap(), name).keyType(type).valueType(type)) {
      Timetable read = topic.preview();
      assertThat(read.row(0).toMap()).isEqualTo(Map.of("value", cell, "key", cell));
      topic.writeTimetable(read);
    }
    ConsumerRecord<byte[], byte[]> written = broker.readCommitted(name).get(1);
    assertThat(written.key()).isEqualTo(bytes);
    assertThat(written.value()).isEqualTo(bytes);
  }

  @Test
  void theTypesAreThoseOfTheEventsFromTheStartTimeOn() {
    KafkaFixture broker = TestBroker.shared();
    String name = broker.newTopic("amounts", 3);
    long first = 1_700_000_000_000L;
    broker.produce(
        IntStream.range(0, 2400)
            .mapToObj(i ->
                KafkaFixture.event(
                    name,
                    i % 2,
                    first + i,
                    "k",
                    "{\"qty\":" + (i % 2 == 0 ? "1.5" : "923456789.12345678") + "}"))
            .toList());

    try (KafkaStream stream = KafkaStream.of(broker.bootstrap(), name).rows(2)) {
      stream.seek(StartAt.time(Instant.ofEpochMilli(first + 2340)));
      assertThat(stream.readTimetable().column("qty").toList())
          .containsExactly(new BigDecimal("1.5"), new BigDecimal("923456789.12345678"));
    }
  }
}
