package dev.tidetable.internal.connector.kafka;

import static dev.tidetable.internal.connector.kafka.Records.cells;
import static dev.tidetable.internal.connector.kafka.Records.decode;
import static dev.tidetable.internal.connector.kafka.Records.encode;
import static dev.tidetable.internal.connector.kafka.Records.json;
import static dev.tidetable.internal.connector.kafka.Records.reasons;
import static dev.tidetable.internal.connector.kafka.Records.record;
import static dev.tidetable.internal.connector.kafka.Records.rejectedOffsets;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.connector.kafka.RecordDecoder.Decoded;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventShapesTest {
  private static RecordFormat timeIn(String field) {
    return RecordFormat.DEFAULTS.withRead(ReadOptions.DEFAULTS.withTime(field));
  }

  private static String reasonFor(byte[] value) {
    List<String> reasons =
        reasons(decode(RecordFormat.DEFAULTS, Columns.all(), Records.ofBytes(List.of(value))));
    assertThat(reasons).hasSize(1);
    return reasons.get(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'R': 1, 'T': ",
        "[{'R':7,'T':7},{'R':8,'T':8},{'R':'x','T':9}]",
        "[{'R':7,'T':7},5]",
        "[{'R':7,'T':7},",
        "{'R':7}{'R':8}",
        "{'R':7,'R':8}",
        "{'R':7,'T':'",
        "",
        "  ",
        "null",
        "17"
      })
  void aBadEventIsRejectedWholeAndShiftsNothing(String bad) {
    Decoded decoded = decode("{'R':1,'T':10}", bad, "{'R':2,'T':20} \n", "{'T':30,'R':3}");

    assertThat(cells(decoded, "R")).containsExactly(1L, 2L, 3L);
    assertThat(cells(decoded, "T")).containsExactly(10L, 20L, 30L);
    assertThat(cells(decoded, "key")).containsExactly("k0", "k2", "k3");
    assertThat(rejectedOffsets(decoded)).containsExactly(1L);
  }

  @Test
  void eventsThatAreOnlyValidJoinedAreRejected() {
    Decoded decoded = decode("{'R':1,'T':", "5}", "[{'R':2}", ",{'R':3}]", "{'R':4}");

    assertThat(cells(decoded, "R")).containsExactly(4L);
    assertThat(rejectedOffsets(decoded)).containsExactly(0L, 1L, 2L, 3L);
  }

  @Test
  void anArrayIsSeveralRowsWithOnePlaceAndKey() {
    Decoded decoded = decode("[{'R':1},{'R':2},{'R':3},{'R':4},{'R':5}]", "[]", "{'R':6}");

    assertThat(cells(decoded, "R")).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(cells(decoded, "key")).containsExactly("k0", "k0", "k0", "k0", "k0", "k2");
    assertThat(decoded.batch().places()).endsWith(Place.of(3, 0), Place.of(3, 0), Place.of(3, 2));
  }

  @Test
  void nestedFieldsHaveDottedNamesAndArraysStayJson() {
    String wide = "[" + "1.50,".repeat(5000) + "2]";
    List<ConsumerRecord<byte[], byte[]>> records =
        Records.of(
            "{'a':{'b':1,'c':{'d':'x'}},'list':[1, {'é':null}]}",
            "{'list': [",
            "{'a.b':2,'list': " + wide + " }",
            "{'list':[]}");

    Decoded all = decode(RecordFormat.DEFAULTS, Columns.all(), records);
    Decoded one = decode(RecordFormat.DEFAULTS, Columns.only().text("a.c.d"), records);

    assertThat(cells(all, "a.b")).containsExactly(1L, 2L, null);
    assertThat(cells(all, "list")).containsExactly("[1, {\"é\":null}]", wide, "[]");
    assertThat(one.batch().rows().columnNames()).containsExactly("a.c.d", "key");
    assertThat(cells(one, "a.c.d")).containsExactly("x", null, null);
  }

  @Test
  void aTombstoneIsCountedAndNoKeyIsEmptyText() {
    Decoded decoded =
        decode(
            RecordFormat.DEFAULTS,
            Columns.all(),
            List.of(record(0, 0, json("k"), null), record(1, 0, null, json("{'R':1}"))));

    assertThat(decoded.tombstones()).isEqualTo(1);
    assertThat(decoded.rejected()).isEmpty();
    assertThat(cells(decoded, "key")).containsExactly("");
  }

  @Test
  void equalKeysAndShortTextsAreOneString() {
    Decoded decoded =
        decode(
            RecordFormat.DEFAULTS,
            Columns.all(),
            List.of(
                record(0, 0, json("Aa"), json("{'s':'Aa'}")),
                record(1, 0, json("Aa"), json("{'s':'Aa'}")),
                record(2, 0, json("BB"), json("{'s':'BB'}"))));

    for (String column : List.of("key", "s")) {
      assertThat(cells(decoded, column)).as("equal hashes").containsExactly("Aa", "Aa", "BB");
      assertThat(cells(decoded, column).get(1)).isSameAs(cells(decoded, column).get(0));
    }
  }

  @Test
  void jsonIsReadBehindARegistryPrefixOrByteOrderMark() {
    Decoded decoded = decode("\0\0\0\1{{'R':1}", "\uFEFF{'R':2}");

    assertThat(cells(decoded, "R")).containsExactly(1L, 2L);
  }

  @Test
  void otherFormatsAreNamed() throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(json("{'R':1}"));
    }

    assertThat(reasonFor(zipped.toByteArray())).contains("gzip");
    assertThat(reasonFor(new byte[] {0, 0, 0, 0, 42, 8, 'o', 's', 'l', 'o', 2}))
        .contains("Avro", "id 42");
    assertThat(reasonFor(new byte[] {0, 0, 0, 0, 42, '{', 2, 4, 6, 8})).contains("Avro");
    assertThat(reasonFor(new byte[] {0, 0, 0, 0, 42, 0, 8, 1, 16, 2})).contains("Protobuf");
    assertThat(reasonFor(json("Obj\1\4\26avro.schema"))).startsWith("Avro");
    assertThat(reasonFor(new byte[] {8, (byte) 0x96, 1})).contains("Protobuf");
    assertThat(reasonFor(new byte[] {0, 0, 0, 0, 0, 0, 0, 7})).contains("--value-type long");
    assertThat(reasonFor(json("21.5"))).contains("--value-type");
    assertThat(reasonFor(json("hello"))).contains("--value-type");
  }

  @Test
  void anotherCharacterSetIsReadOnlyWhenNamed() {
    byte[] value = "{\"s\":\"25°C\"}".getBytes(Charset.forName("windows-1252"));
    RecordFormat format =
        RecordFormat.DEFAULTS.withRead(ReadOptions.DEFAULTS.withEncoding("windows-1252"));

    assertThat(reasonFor(value)).contains("--encoding");
    assertThat(cells(decode(format, Columns.all(), Records.ofBytes(List.of(value))), "s"))
        .containsExactly("25°C");
  }

  @Test
  void aTimeInTheBodyIsExactInEveryForm() {
    Decoded decoded =
        decode(
            timeIn("at.ts"),
            Columns.only().number("R"),
            Records.of(
                "{'at':{'ts':1700000000.123456789},'R':1}",
                "{'R':2,'at':{'ts':1700000000123}}",
                "{'R':3,'at':{'ts':'2023-11-14T23:13:20.000000001+01:00'}}",
                "{'R':4}",
                "{'R':5,'at':{'ts':'soon'}}",
                "{'R':6,'at':{'ts':'2262-01-01T00:00:00Z'}}"));

    assertThat(decoded.batch().rows().times())
        .isEqualTo(
            TimeColumn.ofNanos(1700000000123456789L, 1700000000123000000L, 1700000000000000001L));
    assertThat(decoded.batch().rows().columnNames()).containsExactly("R", "key");
    assertThat(reasons(decoded))
        .satisfiesExactly(
            reason -> assertThat(reason).contains("no time", "at.ts"),
            reason -> assertThat(reason).contains("\"soon\" is not a time"),
            reason -> assertThat(reason).contains("1678 to 2261"));
  }

  @Test
  void anEventWithARowTooFarAheadIsRejectedWhole() {
    long latest = 1_700_000_000_000_000_000L;

    Decoded decoded =
        new RecordDecoder(timeIn("t"), Columns.all())
            .decode(Records.of("[{'t':1600000000},{'t':1700000001}]", "{'t':1700000000}"), latest);

    assertThat(decoded.batch().rows().times()).isEqualTo(TimeColumn.ofNanos(latest));
    assertThat(reasons(decoded)).singleElement().asString().contains("--max-ahead");
  }

  @Test
  void aRecordWithNoUsableTimeIsRejectedInItsTurn() {
    List<ConsumerRecord<byte[], byte[]>> records =
        List.of(
            record(0, 0, null, json("{")),
            record(1, -1, null, json("{}")),
            record(2, 1_700_000_000_000_000L, null, json("{}")),
            record(3, 0, null, json("{}")));
    records.get(3).headers().add("tidetable-time", json("noon"));

    assertThat(reasons(decode(RecordFormat.DEFAULTS, Columns.all(), records)))
        .satisfiesExactly(
            reason -> assertThat(reason).contains("cut short"),
            reason -> assertThat(reason).contains("--time"),
            reason -> assertThat(reason).contains("1678 to 2261"),
            reason -> assertThat(reason).contains("tidetable-time"));
  }

  @Test
  void bodyFieldsNamedKeyAndTimestampAreKeptAndWrittenBack() {
    String event = "{'key':'inner','timestamp':1700000000,'R':1}";

    Timetable rows = decode(event).batch().rows();

    assertThat(rows.columnNames()).containsExactly("body.key", "body.timestamp", "R", "key");
    assertThat(rows.text("key").get(0)).isEqualTo("k0");
    assertThat(encode(RecordFormat.DEFAULTS, rows).get(0).value()).isEqualTo(json(event));
    for (String name : List.of("timestamp", "body.timestamp")) {
      Timetable timed = decode(timeIn(name), Columns.all(), Records.of(event)).batch().rows();
      assertThat(timed.times().instant(0)).isEqualTo(Instant.ofEpochSecond(1700000000));
      assertThat(timed.columnNames()).containsExactly("body.key", "R", "key");
    }
  }

  @Test
  void eachLimitIsReachedAndThenNamed() {
    String deep = "{'a':".repeat(64) + "1" + "}".repeat(64);
    String large = "{'s':'" + "x".repeat((16 << 20) - 8) + "'}";

    assertThat(decode(deep, large).rejected()).isEmpty();
    assertThat(decode(fields(9_999)).batch().rows().columnCount()).isEqualTo(10_000);
    assertThat(reasonFor(json("{'a':" + deep + "}"))).contains("limit of 64 levels");
    assertThat(reasonFor(json(large + " "))).contains("limit of 16 MB");
    assertThat(reasonFor(json(fields(10_000)))).contains("limit of 10,000");
    assertThat(reasonFor(json("{'" + "n".repeat(1001) + "':1}"))).contains("limit of 1,000");
  }

  @Test
  void anEventPastTheColumnLimitLeavesRoomForTheNext() {
    Decoded decoded = decode(fields(50_000), "{'R':1}");

    assertThat(decoded.batch().rows().columnNames()).containsExactly("R", "key");
    assertThat(cells(decoded, "R")).containsExactly(1L);
  }

  @Test
  void namesThatNeverRepeatDoNotDisturbTheColumnThatIsRead() {
    String[] events = new String[100_000];
    Arrays.setAll(events, n -> "{'id" + n + "':{'x':1},'R':" + n + "}");

    Decoded decoded = decode(RecordFormat.DEFAULTS, Columns.only().number("R"), Records.of(events));

    assertThat(decoded.rejected()).isEmpty();
    assertThat(decoded.batch().rows().longs("R").stream().sum()).isEqualTo(99_999L * 50_000);
  }

  @Test
  void anEventOfTooManyCellsIsRejectedAndLeavesNoColumns() {
    Decoded decoded =
        decode(
            "[" + fields(9_000) + ",{}".repeat(5_000_000) + "]",
            "[" + fields(9_000) + ",{}".repeat(1_000) + "]",
            "[{'R':1}" + ",{}".repeat(1_000) + "]");

    assertThat(reasons(decoded)).hasSize(2).allMatch(why -> why.contains("4,000,000 cells"));
    assertThat(decoded.batch().rows().columnNames()).containsExactly("R", "key");
    assertThat(decoded.batch().size()).isEqualTo(1_001);
  }

  private static String fields(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "'c" + i + "':1")
        .collect(Collectors.joining(",", "{", "}"));
  }
}
