package dev.tidetable.internal.connector.kafka;

import static dev.tidetable.internal.connector.kafka.Records.cells;
import static dev.tidetable.internal.connector.kafka.Records.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.connector.kafka.RecordDecoder.Decoded;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text in events that could be taken for another number or another time. */
class TextInEventsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DOUBLE | 1013.250 | number
          DOUBLE | 20.5     | number
          DOUBLE | -1.5e-03 | number
          DOUBLE | 1013,250 | string
          DOUBLE | 21.5 kWh | string
          DOUBLE | {'t':21} | string
          LONG   | 12345678 | number
          LONG   | offline! | string
          INT    | 20.5     | number
          INT    | 0042     | string
          """)
  void textIsNotReadAsABinaryNumber(KafkaType type, String text, String advice) {
    assertThat(reasons(values(type, text, text)))
        .hasSize(2)
        .allMatch(reason -> reason.endsWith("read it with --value-type " + advice));
  }

  @Test
  void numbersInTextAreReadAsTheMessageSays() {
    assertThat(cells(values(KafkaType.valueOf("NUMBER"), "20.5", "21.5\n", "1013.250"), "value"))
        .containsExactly(20.5, 21.5, 1013.25);
  }

  @Test
  void numbersAreWrittenAsTextToo() {
    KafkaType number = KafkaType.valueOf("NUMBER");
    Timetable rows = values(number, "20.5", "1013.250").batch().rows();
    assertThat(Records.encode(RecordFormat.DEFAULTS.withValueType(number), rows))
        .map(sent -> new String(sent.value(), StandardCharsets.UTF_8))
        .containsExactly("20.5", "1013.25");
  }

  @Test
  void aWordDoesNotMakeTheTextAfterItBinary() {
    assertThat(reasons(values(KafkaType.INT, "null", "20.5"))).anyMatch(r -> r.contains("20.5"));
  }

  @Test
  void binaryNumbersThatArePrintableByChanceAreRead() {
    List<Double> doubles = new Random(11).doubles(50_000, 0, 100).boxed().toList();
    List<byte[]> bytes =
        doubles.stream().map(value -> ByteBuffer.allocate(8).putDouble(value).array()).toList();
    RecordFormat format = RecordFormat.DEFAULTS.withValueType(KafkaType.DOUBLE);
    assertThat(cells(Records.decode(format, Columns.all(), Records.ofBytes(bytes)), "value"))
        .isEqualTo(doubles);
    assertThat(cells(values(KafkaType.INT, "\0\0\0\1", "1234"), "value"))
        .containsExactly(1L, 0x31323334L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          time     | 23/05/30 12:00:00       | 'yy/M/d H:mm:ss'     | yy/M/d H:mm:ss | | 2023-05-30T12:00:00Z
          time     | 2024-07-15 12:00:00 BST | --zone Europe/London | | Europe/London | 2024-07-15T11:00:00Z
          time_cet | 2024-07-15 12:00:00     | --zone Europe/Berlin | | Europe/Berlin | 2024-07-15T10:00:00Z
          """)
  void aTimeFieldThatReadsTwoWaysIsRejectedUntilTheOptionIsGiven(
      String field, String text, String advice, String format, String zone, Instant expected) {
    ReadOptions read = ReadOptions.DEFAULTS.withTime(field);
    assertThat(reasons(timed(read, text))).singleElement().asString().contains(advice);
    read = zone == null ? read.withTimeFormat(format) : read.withZone(ZoneId.of(zone));
    assertThat(timed(read, text).batch().rows().times().toList()).containsExactly(expected);
  }

  @Test
  void aTimeFieldsNameMayGiveItsOffset() {
    Decoded decoded = timed(ReadOptions.DEFAULTS.withTime("Time (UTC+01:00)"), "2024-07-15 12:00");
    assertThat(decoded.batch().rows().times().toList())
        .containsExactly(Instant.parse("2024-07-15T11:00:00Z"));
  }

  private static Decoded values(KafkaType type, String... values) {
    return Records.decode(
        RecordFormat.DEFAULTS.withValueType(type), Columns.all(), Records.of(values));
  }

  private static Decoded timed(ReadOptions read, String text) {
    return Records.decode(
        RecordFormat.DEFAULTS.withRead(read),
        Columns.all(),
        Records.of("{'" + read.time() + "':'" + text + "'}"));
  }
}
