package dev.tidetable.internal.connector.kafka;

import static dev.tidetable.internal.connector.kafka.Records.cells;
import static dev.tidetable.internal.connector.kafka.Records.reasons;
import static dev.tidetable.internal.connector.kafka.Records.rejectedOffsets;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.connector.kafka.RecordDecoder.Decoded;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** Types that a run settles after its survey. */
class LateTypesTest {
  private static final List<String> VALUES =
      List.of(
          "50",
          "7",
          "51.5",
          "3.0",
          "9007199254740993",
          "100000000000000000000",
          "'n/a'",
          "'4'",
          "'0.10'",
          "null",
          "true",
          "[1,2]",
          "[]",
          "['a']",
          "923456789.12345678",
          "'NaN'",
          "'2024-01-01T00:00:00Z'",
          "{'x':1}");

  private final RunTypes run = new LocalTypes();

  private RecordDecoder reader() {
    return new RecordDecoder(RecordFormat.DEFAULTS, Columns.all(), run);
  }

  private static Decoded next(RecordDecoder decoder, String... values) {
    return decoder.decode(Records.of(values), Long.MAX_VALUE);
  }

  @Test
  void theFirstValueSettlesALateColumnForEveryReader() {
    assertThat(cells(next(reader(), "{'v':50}"), "v")).containsExactly(50L);

    Decoded other = next(reader(), "{'v':'n/a'}", "{'v':'n/a'}", "{'v':51.5}");

    assertThat(rejectedOffsets(other)).containsExactly(0L, 1L);
    assertThat(cells(other, "v")).containsExactly(51.5);
    assertThat(cells(next(reader(), "{'v':52}"), "v")).containsExactly(52.0);
  }

  @Test
  void wholeNumbersTooLargeForDoublesKeepAColumnLongForEveryReader() {
    next(reader(), "{'v':9007199254740993}");

    assertThat(reasons(next(reader(), "{'v':0.5}")))
        .containsExactly(
            "column \"v\" holds whole numbers, some of them too large for doubles, not 0.5; make"
                + " the column decimal with --schema");
  }

  @Test
  void aBadEventSettlesNothing() {
    next(reader(), "{'v':'x','v':'y'}", "[{'v':true},{'v':true},{'v':1}]", "{'v':'x'");

    assertThat(run.after(0)).isEmpty();
  }

  @Test
  void aNamedColumnWaitsForItsFirstValue() {
    RecordDecoder decoder = new RecordDecoder(RecordFormat.DEFAULTS, Columns.only().any("v"), run);

    assertThat(cells(next(decoder, "{'v':null}"), "v")).containsExactly((Object) null);
    assertThat(cells(next(decoder, "{'v':1.5}"), "v")).containsExactly(1.5);
  }

  @Test
  void aBinaryNumberThatCouldBeTextIsTakenAfterARestartToo() {
    RecordFormat ints = RecordFormat.DEFAULTS.withValueType(KafkaType.INT);
    List<ConsumerRecord<byte[], byte[]>> doubtful = Records.of("1234");
    Supplier<RecordDecoder> started = () -> new RecordDecoder(ints, Columns.all(), run);
    assertThat(started.get().decode(doubtful, Long.MAX_VALUE).rejected()).hasSize(1);

    started.get().decode(Records.ofBytes(List.of(new byte[] {0, 0, 0, 1})), Long.MAX_VALUE);

    assertThat(cells(started.get().decode(doubtful, Long.MAX_VALUE), "value"))
        .containsExactly(0x31323334L);
  }

  @Property(seed = "15", tries = 500)
  void batchesReadersAndRestartsChangeNeitherValuesNorRejections(@ForAll Random random) {
    List<ConsumerRecord<byte[], byte[]>> records =
        Records.of(Stream.generate(() -> event(random)).limit(25).toArray(String[]::new));
    Schema surveyed = Schema.of(List.of("a"), List.of(ColumnType.LONG));
    RecordFormat format = RecordFormat.DEFAULTS.withRead(ReadOptions.DEFAULTS.withSchema(surveyed));
    Columns columns = random.nextBoolean() ? Columns.all() : Columns.all().number("b").any("c");
    List<String> outcomes = new ArrayList<>();
    LocalTypes stored = new LocalTypes();
    RecordDecoder[] readers = new RecordDecoder[0];

    for (int from = 0, to; from < records.size(); from = to) {
      if (from == 0 || random.nextInt(5) == 0) {
        stored = new LocalTypes(stored.after(0));
        RunTypes shared = new NeverTold(stored);
        readers = new RecordDecoder[1 + random.nextInt(3)];
        Arrays.setAll(readers, unused -> new RecordDecoder(format, columns, shared));
      }
      to = Math.min(records.size(), from + 1 + random.nextInt(4));
      RecordDecoder reader = readers[random.nextInt(readers.length)];
      outcomes.addAll(outcomes(reader.decode(records.subList(from, to), Long.MAX_VALUE)));
    }

    assertThat(outcomes)
        .containsExactlyInAnyOrderElementsOf(outcomes(Records.decode(format, columns, records)));
  }

  /** Readers at their worst: they hear of the others' decisions only when they ask. */
  private record NeverTold(RunTypes run) implements RunTypes {
    @Override
    public List<Decision> settle(int known, List<Decision> proposed) {
      return run.settle(known, proposed);
    }

    @Override
    public List<Decision> after(int known) {
      return List.of();
    }
  }

  private static String event(Random random) {
    return random.nextInt(6) == 0 ? "[" + row(random) + "," + row(random) + "]" : row(random);
  }

  private static String row(Random random) {
    StringJoiner row = new StringJoiner(",", "{", "}");
    for (String name : List.of("a", "b", "c", "d")) {
      if (random.nextInt(3) == 0) {
        int among = random.nextBoolean() ? 5 : VALUES.size();
        row.add("'" + name + "':" + VALUES.get(random.nextInt(among)));
      }
    }
    return row.toString();
  }

  /** Each row's cells and each rejected offset. 50 and 50.0 are one value. */
  private static List<String> outcomes(Decoded decoded) {
    List<String> outcomes = new ArrayList<>();
    rejectedOffsets(decoded).forEach(offset -> outcomes.add("rejected " + offset));
    Timetable rows = decoded.batch().rows();
    for (int row = 0; row < rows.rowCount(); row++) {
      Map<String, Object> cells = new TreeMap<>();
      for (String name : rows.columnNames()) {
        switch (rows.column(name).get(row)) {
          case null -> {}
          case Double number when Double.isFinite(number) ->
              cells.put(name, new BigDecimal(number));
          case double[] numbers -> cells.put(name, Arrays.toString(numbers));
          case String text -> cells.put(name, '"' + text + '"');
          case Object other -> cells.put(name, other);
        }
      }
      outcomes.add(cells.toString());
    }
    return outcomes;
  }
}
