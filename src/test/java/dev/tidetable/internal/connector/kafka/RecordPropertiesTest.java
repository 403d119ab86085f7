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

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidetable.internal.connector.kafka.RecordDecoder.Decoded;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.clients.consumer.ConsumerRecord;

class RecordPropertiesTest {
  private static final List<String> NAMES =
      List.of("R", "a", "a.b", "", "body.key", "body.timestamp", "q\"\\\n", "温度", "😀", "body");
  private static final List<String> TEXTS =
      List.of(
          "", "NaN", "null", "007", "21", "=1+1", "\u001b[2J\u009b", "2024-01-01T00:00:00Z", "😀");
  private static final List<Double> DOUBLES =
      List.of(-0.0, 36.0, 1e22, Double.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY);
  private static final byte[] SYNTAX = json("{}[]',:\\ 0-.e\n");
  private static final ObjectMapper STRICT =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  @Property(seed = "11")
  void anyTableComesBackEqualWithItsSchema(@ForAll Random random) {
    Timetable table = tableFrom(random);
    RecordFormat format =
        RecordFormat.DEFAULTS.withRead(ReadOptions.DEFAULTS.withSchema(table.schema()));

    Decoded decoded = decode(format, Columns.all(), received(encode(format, table)));

    assertThat(reasons(decoded)).isEmpty();
    assertThat(decoded.batch().rows()).isEqualTo(table);
  }

  @Property(seed = "12")
  void anyKeyPassesThroughUnchanged(@ForAll @Size(min = 1, max = 80) byte[] key) {
    Decoded decoded =
        decode(RecordFormat.DEFAULTS, Columns.all(), List.of(record(0, 0, key, json("{}"))));

    assertThat(encode(RecordFormat.DEFAULTS, decoded.batch().rows()).get(0).key()).isEqualTo(key);
  }

  @Property(seed = "13", tries = 500)
  void damagedEventsAreRejectedOrReadAsAnotherParserReadsThem(@ForAll Random random) {
    List<byte[]> values = new ArrayList<>();
    for (int n = 0; n < 30; n++) {
      byte[] sound = json("{'R':" + n + ",'s':'é" + n + "','in':{'x':[1,{}],'y':1.5},'ok':true}");
      values.add(n % 3 == 0 ? sound : damaged(sound, random));
    }
    Columns columns = (random.nextBoolean() ? Columns.all() : Columns.only()).number("R");

    Decoded decoded = decode(RecordFormat.DEFAULTS, columns, Records.ofBytes(values));

    List<Long> seen = new ArrayList<>(rejectedOffsets(decoded));
    assertThat(seen).noneMatch(offset -> offset % 3 == 0);
    assertThat(reasons(decoded)).allMatch(reason -> reason.matches("\\P{Cc}{10,400}"));
    for (int row = 0; row < decoded.batch().size(); row++) {
      int offset = (int) Place.offset(decoded.batch().places()[row]);
      seen.add((long) offset);
      JsonNode expected = tree(values.get(offset)).path("R");
      assertThat(cells(decoded, "key").get(row)).isEqualTo("k" + offset);
      assertThat(decoded.batch().rows().doubles("R").get(row))
          .isEqualTo(expected.isMissingNode() ? null : (Object) expected.asDouble());
    }
    assertThat(seen).hasSize(values.size()).doesNotHaveDuplicates();
  }

  @Property(seed = "14")
  void whereBatchesAreCutChangesNeitherValuesNorRejections(@ForAll Random random) {
    List<String> pool = List.of("1", "2.5", "9007199254740993", "'x'", "null", "3.0", "'4'");
    String[] events = new String[12];
    Arrays.setAll(
        events,
        n -> "{'v':" + pick(pool, random) + ",'w':" + pick(pool.subList(0, 5), random) + "}");
    List<ConsumerRecord<byte[], byte[]>> records = Records.of(events);
    Schema longs = Schema.of(List.of("v", "w"), List.of(ColumnType.LONG, ColumnType.LONG));
    RecordFormat format = RecordFormat.DEFAULTS.withRead(ReadOptions.DEFAULTS.withSchema(longs));
    RecordDecoder singly = new RecordDecoder(format, Columns.all());
    List<Timetable> parts = new ArrayList<>();
    List<String> reasons = new ArrayList<>();

    for (ConsumerRecord<byte[], byte[]> one : records) {
      Decoded part = singly.decode(List.of(one), Long.MAX_VALUE);
      parts.add(part.batch().rows());
      reasons.addAll(reasons(part));
    }

    Decoded whole = decode(format, Columns.all(), records);
    assertThat(reasons).isEqualTo(reasons(whole));
    assertThat(Timetable.concat(parts)).isEqualTo(whole.batch().rows());
  }

  private static JsonNode tree(byte[] value) {
    try {
      return STRICT.readTree(value);
    } catch (IOException e) {
      throw new AssertionError("accepted, but not JSON: " + new String(value, UTF_8), e);
    }
  }

  private static byte[] damaged(byte[] sound, Random random) {
    int at = random.nextInt(sound.length);
    byte[] changed = sound.clone();
    switch (random.nextInt(4)) {
      case 0 -> changed = Arrays.copyOf(sound, at);
      case 1 -> changed = Arrays.copyOfRange(sound, at, sound.length);
      case 2 -> changed[at] = SYNTAX[random.nextInt(SYNTAX.length)];
      default -> changed[at] = (byte) random.nextInt();
    }
    return changed;
  }

  static Timetable tableFrom(Random random) {
    int size = 1 + random.nextInt(20);
    long[] times = new long[size];
    Arrays.setAll(times, row -> nanos(random));
    Arrays.sort(times);
    Timetable table = Timetable.of(TimeColumn.ofNanos(times), Schema.EMPTY, List.of());
    for (int count = random.nextInt(8); count > 0; count--) {
      ColumnType type =
          pick(
              List.of(
                  ColumnType.LONG,
                  ColumnType.DOUBLE,
                  ColumnType.BOOLEAN,
                  ColumnType.TEXT,
                  ColumnType.TIME,
                  ColumnType.DECIMAL,
                  ColumnType.decimal(38, 9),
                  ColumnType.DOUBLE_ARRAY),
              random);
      List<Object> cells = new ArrayList<>();
      while (cells.size() < size) {
        cells.add(random.nextInt(5) == 0 ? null : cell(type, random));
      }
      table = table.with(pick(NAMES, random), Column.of(type, cells));
    }
    String[] keys = new String[size];
    Arrays.setAll(keys, row -> pick(TEXTS, random));
    return table.with("key", TextColumn.of(keys));
  }

  private static Object cell(ColumnType type, Random random) {
    boolean odd = random.nextBoolean();
    return switch (type.kind()) {
      case DECIMAL ->
          new BigDecimal(
              new BigInteger(random.nextInt(96), random).subtract(BigInteger.TEN),
              random.nextInt(10));
      case DOUBLE_ARRAY ->
          random
              .ints(random.nextInt(4))
              .mapToDouble(unused -> (Double) cell(ColumnType.DOUBLE, random))
              .toArray();
      case LONG -> random.nextLong() >> random.nextInt(64);
      case DOUBLE -> odd ? pick(DOUBLES, random) : Double.longBitsToDouble(random.nextLong());
      case BOOLEAN -> odd;
      case TIME -> TimeColumn.toInstant(nanos(random));
      case TEXT -> odd ? pick(TEXTS, random) : anyCharacters(random);
    };
  }

  private static String anyCharacters(Random random) {
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(70), 0, 0x10000).forEach(unit -> text.append((char) unit));
    return text.toString();
  }

  private static long nanos(Random random) {
    long any = random.nextLong(TimeColumn.MIN_NANOS, TimeColumn.MAX_NANOS);
    return random.nextBoolean() ? any : any / 1_000_000 * 1_000_000;
  }

  private static <T> T pick(List<T> from, Random random) {
    return from.get(random.nextInt(from.size()));
  }
}
