package dev.tidetable.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.testing.RandomDecimals;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypeTest {
  private static Timetable table(Column cells) {
    return Timetable.builder()
        .every(Duration.ofSeconds(1), Instant.EPOCH)
        .column("x", cells)
        .build();
  }

  private static Column decimals(String type, String... values) {
    return Column.of(ColumnType.parse(type), Stream.of(values).map(BigDecimal::new).toList());
  }

  @Test
  void eachTypeIsItselfAfterItsNameAndAfterSerialization()
      throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(ColumnType.all());
    }
    List<?> copies =
        (List<?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    for (int i = 0; i < copies.size(); i++) {
      Object copy = copies.get(i);
      assertThat(ColumnType.parse(copy.toString().toUpperCase(Locale.ROOT))).isSameAs(copy);
    }
    assertThat(copies).isEqualTo(ColumnType.all());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "decimal(39,2) | P is from 1 to 38",
        "decimal(2,3) | S from 0 to P",
        "decimal(5) | decimal(P,S)",
        "doubel | double"
      })
  void aNameThatIsNoTypeIsExplained(String name, String advice) {
    assertThatThrownBy(() -> ColumnType.parse(name))
        .isInstanceOf(TidetableException.class)
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          long          | double        | double
          long          | decimal(5,2)  | decimal(21,2)
          decimal(5,4)  | decimal(9,1)  | decimal(12,4)
          decimal(38,2) | decimal(38,8) | decimal
          long          | decimal(38,20)| decimal
          double        | decimal(5,2)  | decimal
          text          | decimal       |
          double        | double[]      |
          """)
  void theCommonTypeHoldsBoth(String a, String b, String common) {
    assertThat(ColumnType.parse(a).common(ColumnType.parse(b)))
        .isEqualTo(ColumnType.parse(b).common(ColumnType.parse(a)));
    assertThat(ColumnType.parse(a).common(ColumnType.parse(b)).map(String::valueOf).orElse(null))
        .isEqualTo(common);
  }

  @Property(seed = "1", tries = 300)
  void joiningDecimalsChangesNoValue(@ForAll long seed) {
    Random random = new Random(seed);
    List<Timetable> tables = new ArrayList<>(List.of(table(LongColumn.of(Long.MIN_VALUE))));
    List<BigDecimal> expected = new ArrayList<>(List.of(BigDecimal.valueOf(Long.MIN_VALUE)));
    for (int i = 0; i < 3; i++) {
      RandomDecimals more = RandomDecimals.of(random, 4, 38);
      tables.add(table(more.column().toDecimals()));
      more.values().stream().filter(Objects::nonNull).forEach(expected::add);
    }
    assertThat(Timetable.concat(tables).decimals("x").stream().toList())
        .usingElementComparator(BigDecimal::compareTo)
        .isEqualTo(expected);
  }

  @Test
  void doublesJoinDecimalsAsTheyArePrintedOrNotAtAll() {
    Timetable exact = table(decimals("decimal(17,8)", "923456789.12345678"));
    assertThat(exact.concat(table(DoubleColumn.of(0.1, 300))).column("x"))
        .isEqualTo(decimals("decimal", "923456789.12345678", "0.1", "300"));
    assertThatThrownBy(() -> exact.concat(table(DoubleColumn.of(Double.NaN))))
        .hasMessage("column \"x\": NaN does not fit a column of decimals");
    assertThatThrownBy(() -> exact.column(0).as(ColumnType.DOUBLE))
        .hasMessageContaining("would change");
    assertThat(exact.row(0).getDouble("x")).isEqualTo(9.234567891234568E8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "decimal(4,2) | 100",
        "decimal(4,2) | 0.001",
        "decimal | 1e309",
        "decimal | 1e-401",
        "decimal | 100000000000000000000000000000000000001",
        "decimal | 0.100000000000000000000000000000000000001",
        "decimal | 1e999999999",
        "decimal | 1e-999999999"
      })
  void aDecimalIsNeverRounded(String type, String value) {
    assertThatThrownBy(() -> decimals(type, value))
        .isInstanceOf(TidetableException.class)
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void unscaledValuesHaveToFitTheirType() {
    assertThat(DecimalColumn.ofUnscaled(ColumnType.decimal(4, 2), LongColumn.of(15), 1))
        .isEqualTo(decimals("decimal(4,2)", "1.50"));
    assertThatThrownBy(
            () -> DecimalColumn.ofUnscaled(ColumnType.decimal(4, 2), LongColumn.of(10_000), 2))
        .hasMessage("100.00 does not fit in decimal(4,2)");
  }

  @Property(seed = "1", tries = 300)
  void decimalsAndQuotedNumbersAreReadAsTheJdkReadsThem(@ForAll long seed) {
    RandomDecimals given = RandomDecimals.of(new Random(seed), 20, 38);
    assertThat(table(given.column()).decimals("x").toList()).isEqualTo(given.values());
    assertThat(table(given.column()).doubles("x").toList())
        .isEqualTo(
            given.values().stream()
                .map(v -> v == null ? null : Double.valueOf(v.toString()))
                .toList());
  }

  @Test
  void quotedNumbersHaveEveryFormThatJsonAndCsvGive() {
    Timetable quoted =
        table(TextColumn.of("007", "+1.", "-.5e1", "-0.0", "NaN", "-Infinity", "", null));
    assertThat(quoted.doubles("x").toList())
        .containsExactly(7.0, 1.0, -5.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, null, null);
    assertThat(quoted.first(3).longs("x")).isEqualTo(LongColumn.of(7, 1, -5));
    assertThat(table(TextColumn.of("9007199254740993")).row(0).getLong("x"))
        .isEqualTo(9007199254740993L);
    for (String word : List.of("-", ".", "1.2.3", "1d", "0x10", "1e", "2024-01-01")) {
      assertThatThrownBy(() -> table(TextColumn.of(word)).doubles("x"))
          .hasMessageEndingWith("is not a number");
    }
  }

  @Test
  void noCallerCanChangeAnArray() {
    double[] given = {1, 2};
    TimetableBuilder rows = Timetable.builder().row(Instant.EPOCH, Map.of("x", given));
    Timetable byColumn = table(DoubleArrayColumn.of(given));
    given[0] = 9;
    byColumn.row(0).getDoubleArray("x")[1] = 9;

    assertThat(byColumn.row(0).getDoubleArray("x")).containsExactly(1, 2);
    Timetable byRow = rows.build();
    assertThat(byRow).isEqualTo(byColumn).isNotEqualTo(table(DoubleArrayColumn.of(given)));
    assertThat(byRow.row(0)).isEqualTo(byColumn.row(0)).hasSameHashCodeAs(byColumn.row(0));
    assertThat(byRow.toString()).contains("[1.0, 2.0]");
  }
}
