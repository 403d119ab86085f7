package dev.tidetable.internal.connector.kafka;

import static dev.tidetable.internal.connector.kafka.Records.cells;
import static dev.tidetable.internal.connector.kafka.Records.decode;
import static dev.tidetable.internal.connector.kafka.Records.encode;
import static dev.tidetable.internal.connector.kafka.Records.json;
import static dev.tidetable.internal.connector.kafka.Records.reasons;
import static dev.tidetable.internal.connector.kafka.Records.received;
import static dev.tidetable.internal.connector.kafka.Records.record;
import static dev.tidetable.internal.connector.kafka.Records.rejectedOffsets;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.connector.kafka.RecordDecoder.Decoded;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.TimetableBuilder;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.serialization.DoubleSerializer;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.junit.jupiter.api.Test;

class RecordEncoderTest {
  private static final RecordFormat JSON = RecordFormat.DEFAULTS;

  private static TimetableBuilder rows() {
    return Timetable.builder().every(Duration.ofSeconds(1), Instant.parse("2024-01-01T00:00:00Z"));
  }

  @Test
  void aRowIsAFlatObjectWithItsKeyAndTimeOnTheRecord() {
    Timetable table =
        rows()
            .text("key", "a", "b")
            .doubles("x", 36, Double.NaN)
            .text("s", "", null)
            .booleans("ok", true, false)
            .build();

    List<ProducerRecord<byte[], byte[]>> sent = encode(JSON, table);

    assertThat(sent)
        .extracting(one -> new String(one.value(), UTF_8))
        .containsExactly(
            "{\"x\":36.0,\"s\":\"\",\"ok\":true}", "{\"x\":\"NaN\",\"s\":null,\"ok\":false}");
    assertThat(sent.get(1).key()).isEqualTo(json("b"));
    assertThat(sent.get(1).timestamp()).isEqualTo(1_704_067_201_000L);
    assertThat(sent.get(1).headers()).isEmpty();
  }

  @Test
  void timesThatARecordCannotCarryTravelInAHeader() {
    Timetable table =
        Timetable.builder()
            .times(
                Instant.parse("1969-12-31T23:59:59.999999999Z"),
                Instant.parse("2015-01-01T00:00:00Z"),
                Instant.parse("2015-01-01T00:00:00.000250Z"),
                Instant.parse("2040-01-01T00:00:00Z"))
            .text("key", "", "", "", "")
            .build();

    List<ProducerRecord<byte[], byte[]>> sent = encode(JSON, table);

    assertThat(sent)
        .extracting(ProducerRecord::timestamp)
        .containsExactly(Records.NOW, 1_420_070_400_000L, 1_420_070_400_000L, Records.NOW);
    assertThat(sent).extracting(one -> one.headers().toArray().length).containsExactly(1, 0, 1, 1);
    assertThat(decode(JSON, Columns.all(), received(sent)).batch().rows()).isEqualTo(table);
  }

  @Test
  void onALogAppendTimeTopicEveryTimeDoes() {
    List<ProducerRecord<byte[], byte[]>> sent = new ArrayList<>();

    new RecordEncoder(JSON, "t", 1, true)
        .encode(rows().longs("R", 1).build(), null, Records.NOW, sent::add);

    assertThat(sent.get(0).headers().lastHeader("tidetable-time").value())
        .isEqualTo(json("1704067200000000000"));
  }

  @Test
  void partitionsAreKafkasOwnAndRowsWithNoKeyStayTogether() {
    Timetable table = rows().text("key", "a", "a", "", null, "oslo", "bergen").build();
    RecordEncoder encoder = new RecordEncoder(JSON, "t", 7, false);
    List<ProducerRecord<byte[], byte[]>> sent = new ArrayList<>();

    encoder.encode(table, "group", Records.NOW, sent::add);
    encoder.encode(rows().longs("R", 1).build(), "other", Records.NOW, sent::add);
    encoder.encode(table.slice(2, 4), null, Records.NOW, sent::add);

    assertThat(sent)
        .extracting(one -> one.key() == null ? null : new String(one.key(), UTF_8))
        .containsExactly("a", "a", "group", "group", "oslo", "bergen", "other", null, null);
    assertThat(sent)
        .allSatisfy(one ->
            assertThat(one.partition())
                .isEqualTo(
                    one.key() == null ? 0 : BuiltInPartitioner.partitionForKey(one.key(), 7)));
  }

  @Test
  void theTimeCanAlsoGoIntoTheBody() {
    Timetable table = rows().longs("body.timestamp", 5).text("key", "").build();
    RecordFormat format =
        JSON.withOutTime("timestamp").withRead(ReadOptions.DEFAULTS.withTime("timestamp"));

    List<ProducerRecord<byte[], byte[]>> sent = encode(format, table);

    assertThat(sent.get(0).value())
        .isEqualTo(json("{'timestamp':'2024-01-01T00:00:00Z','body.timestamp':5}"));
    assertThat(decode(format, Columns.all(), received(sent)).batch().rows()).isEqualTo(table);
    assertThatThrownBy(() -> encode(JSON.withOutTime("R"), rows().longs("R", 1).build()))
        .hasMessageContaining("--out-time \"R\" is also a column");
  }

  @Test
  void typedKeysAndValuesAreThoseOfKafkasSerializers() {
    RecordFormat format = JSON.withKeyType(KafkaType.INT).withValueType(KafkaType.DOUBLE);
    Timetable table =
        rows()
            .doubles("value", 1.5, -2)
            .column("key", Column.of(ColumnType.LONG, Arrays.asList(-7L, null)))
            .build();

    List<ProducerRecord<byte[], byte[]>> sent = encode(format, table);

    assertThat(sent.get(0).key()).isEqualTo(new IntegerSerializer().serialize("t", -7));
    assertThat(sent.get(0).value()).isEqualTo(new DoubleSerializer().serialize("t", 1.5));
    assertThat(sent.get(1).key()).isNull();
    assertThat(decode(format, Columns.all(), received(sent)).batch().rows()).isEqualTo(table);
    assertThat(RecordDecoder.infer(format, Columns.all(), List.of())).hasToString("(value double)");
  }

  @Test
  void theOnlyColumnIsTheValueAndAMissingOneIsATombstone() {
    Timetable table =
        rows()
            .text("key", "a", "b")
            .column("sum", Column.of(ColumnType.DOUBLE, Arrays.asList(3.0, null)))
            .build();

    assertThat(encode(JSON.withValueType(KafkaType.LONG), table))
        .extracting(ProducerRecord::value)
        .containsExactly(new LongSerializer().serialize("t", 3L), null);
    assertThat(encode(JSON.withValueType(KafkaType.STRING), table).get(0).value())
        .isEqualTo(json("3.0"));
  }

  @Test
  void aValueThatDoesNotFitIsAnErrorThatNamesTheRow() {
    RecordFormat ints = JSON.withValueType(KafkaType.INT);

    assertThatThrownBy(() -> encode(ints, rows().longs("value", 1, 1L << 31).build()))
        .isInstanceOf(TidetableException.class)
        .hasMessage(
            "the row at 2024-01-01T00:00:01Z: the value \"2147483648\" does not fit the value type"
                + " int");
    for (double unfit : new double[] {1.5, Double.NaN}) {
      assertThatThrownBy(() -> encode(ints, rows().doubles("value", unfit).build()))
          .hasMessageContaining("does not fit");
    }
    assertThatThrownBy(() -> encode(ints, rows().longs("a", 1).longs("b", 2).build()))
        .hasMessageContaining("needs a column \"value\"");
    assertThatThrownBy(() -> encode(JSON, rows().text("s", "x".repeat(16 << 20)).build()))
        .hasMessageContainingAll("the row at 2024", "limit of 16 MB");
  }

  @Test
  void bytesOfTheWrongLengthForTheirTypeAreRejected() {
    byte[] five = new IntegerSerializer().serialize("t", 5);
    RecordFormat format = JSON.withKeyType(KafkaType.INT).withValueType(KafkaType.INT);

    Decoded decoded =
        decode(
            format,
            Columns.all(),
            List.of(
                record(0, 0, new byte[4], new byte[8]),
                record(1, 0, new byte[1], new byte[4]),
                record(2, 0, five, five)));

    assertThat(cells(decoded, "key")).containsExactly(5L);
    assertThat(cells(decoded, "value")).containsExactly(5L);
    assertThat(reasons(decoded))
        .containsExactly(
            "the value has 8 bytes, but --value-type int needs 4",
            "the key has 1 bytes, but --key-type int needs 4");
  }

  @Test
  void textValuesAreNumbersWhereTheFunctionAsksForThem() {
    Decoded decoded =
        decode(
            JSON.withValueType(KafkaType.STRING),
            Columns.only().number("value"),
            Records.of("20", "broken", "20.5"));

    assertThat(cells(decoded, "value")).containsExactly("20", "20.5");
    assertThat(decoded.batch().rows().doubles("value").toList()).containsExactly(20.0, 20.5);
    assertThat(rejectedOffsets(decoded)).containsExactly(1L);
  }

  @Test
  void aDecimalIsAScalarIfThatKeepsItsDigits() {
    Timetable small = rows().decimals("value", new BigDecimal("0.00000010")).build();
    assertThat(encode(JSON.withValueType(KafkaType.NUMBER), small).get(0).value())
        .isEqualTo(json("0.00000010"));
    assertThat(encode(JSON.withValueType(KafkaType.DOUBLE), small).get(0).value())
        .isEqualTo(new DoubleSerializer().serialize("t", 1e-7));
    assertThatThrownBy(() ->
            encode(
                JSON.withValueType(KafkaType.DOUBLE),
                rows().decimals("value", new BigDecimal("923456789.12345678")).build()))
        .hasMessageContaining("\"923456789.12345678\" does not fit the value type double");
    assertThat(
            encode(
                    JSON.withValueType(KafkaType.STRING),
                    rows().doubleArrays("value", new double[] {1, 2}).build())
                .get(0)
                .value())
        .isEqualTo(json("[1.0,2.0]"));
  }
}
