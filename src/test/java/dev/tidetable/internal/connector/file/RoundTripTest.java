package dev.tidetable.internal.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RoundTripTest {
  private static final List<String> FORMATS = List.of("csv", "tsv", "jsonl", "json");
  private static final List<String> PIECES =
      List.of(
          "a",
          "é",
          "😀",
          " ",
          "\u00a0",
          ",",
          ", ",
          ";",
          "|",
          "\t",
          "\n",
          "\r",
          "\r\n",
          "\"",
          "'",
          "=",
          "-",
          "+",
          "@",
          "#",
          "\\",
          "\0",
          "\u001b",
          "\ufeff",
          "1",
          "007",
          ".5",
          "1,234",
          "NA",
          "null",
          "NaN",
          "true",
          "time",
          "Key",
          "Timestamp",
          "2024-01-01",
          "03/04/2021",
          "12:30",
          "{",
          "[");
  private static final Pattern NUMBER_WITH_COMMA = Pattern.compile("\"[-+\\d.\\h]*,[\\d.,\\h]+\"");
  private static final double[] DOUBLES = {
    0, -0.0, 36, 1.234, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE
  };

  @Property(seed = "1", tries = 1500)
  void aTableReadWithItsSchemaComesBackEqual(@ForAll long seed) {
    Timetable table = table(new Random(seed));
    for (String format : FORMATS) {
      String text = Reading.print(table, format);
      if (!text.isEmpty()) {
        assertThat(Reading.read(text, ReadOptions.DEFAULTS.withSchema(table.schema())))
            .as(text)
            .isEqualTo(table);
      }
    }
  }

  @Property(seed = "1", tries = 1500)
  void csvNeedsNoSchemaToKeepEveryValue(@ForAll long seed) {
    Timetable table = table(new Random(seed));
    String text = Reading.print(table, "csv");
    // Text such as "1,5" needs its quotes anyway, so they cannot mark it as text.
    Assume.that(!NUMBER_WITH_COMMA.matcher(text).find());
    // A column with no value has nothing to show its type.
    assertThat(Reading.read(text).conform(table.schema())).as(text).isEqualTo(table);
  }

  @Property(seed = "1", tries = 1500)
  void damagedBytesGiveRowsOrAClearError(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] bytes = Reading.print(table(random), FORMATS.get(random.nextInt(4))).getBytes(UTF_8);
    for (int i = random.nextInt(6); i > 0 && bytes.length > 0; i--) {
      int any = random.nextBoolean() ? random.nextInt() : bytes[random.nextInt(bytes.length)];
      bytes[random.nextInt(bytes.length)] = (byte) any;
    }
    bytes =
        Arrays.copyOf(
            bytes, random.nextBoolean() ? bytes.length : random.nextInt(bytes.length + 1));
    List<Rejected> rejected = new ArrayList<>();
    try {
      Timetable rows = Reading.read(bytes, ReadOptions.DEFAULTS, Columns.all(), rejected::add);
      assertThat(rows).isEqualTo(rows.sortByTime());
      assertThat(rejected).allSatisfy(row -> assertThat(row.reason()).isNotBlank());
    } catch (TidetableException e) {
      assertThat(e.getMessage()).startsWith("standard input").doesNotContain("Exception", "\n");
    }
  }

  private static Timetable table(Random random) {
    long[] times = random.longs(random.nextInt(12)).map(unused -> time(random)).sorted().toArray();
    Timetable table = Timetable.of(TimeColumn.ofNanos(times), Schema.EMPTY, List.of());
    for (int i = random.nextInt(5); i >= 0; i--) {
      ColumnType type =
          i == 0
              ? ColumnType.TEXT
              : List.of(
                      ColumnType.LONG,
                      ColumnType.DOUBLE,
                      ColumnType.BOOLEAN,
                      ColumnType.TEXT,
                      ColumnType.TIME,
                      ColumnType.DECIMAL,
                      ColumnType.decimal(38, 9),
                      ColumnType.DOUBLE_ARRAY)
                  .get(random.nextInt(8));
      List<Object> cells = new ArrayList<>();
      while (cells.size() < times.length) {
        cells.add(random.nextInt(5) == 0 ? null : cell(type, random));
      }
      String name = i == 0 ? "key" : text(random);
      table = name.isEmpty() ? table : table.with(name, Column.of(type, cells));
    }
    return table;
  }

  private static Object cell(ColumnType type, Random random) {
    return switch (type.kind()) {
      // Only digits that no double has tell a decimal without a schema.
      case DECIMAL ->
          new BigDecimal(
              new BigInteger(90, random)
                  .setBit(90)
                  .multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -1)),
              random.nextInt(10));
      case DOUBLE_ARRAY ->
          random
              .ints(random.nextInt(1, 4))
              .mapToDouble(unused -> (Double) cell(ColumnType.DOUBLE, random))
              .toArray();
      case LONG -> random.nextLong() >> random.nextInt(64);
      case DOUBLE ->
          random.nextBoolean() ? DOUBLES[random.nextInt(DOUBLES.length)] : random.nextGaussian();
      case BOOLEAN -> random.nextBoolean();
      case TEXT -> text(random);
      case TIME -> TimeColumn.toInstant(time(random));
    };
  }

  private static long time(Random random) {
    long nanos = random.nextLong(TimeColumn.MIN_NANOS, TimeColumn.MAX_NANOS);
    return nanos - Math.floorMod(nanos, (long) Math.pow(10, random.nextInt(11)));
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(4); i > 0; i--) {
      text.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return text.toString();
  }
}
