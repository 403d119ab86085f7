package dev.tidetable.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.RandomDecimals;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalExpressionTest {
  private static final Timetable ROW =
      Timetable.builder()
          .times(Instant.EPOCH)
          .column("price", Column.repeat(ColumnType.decimal(10, 2), new BigDecimal("0.20"), 1))
          .column(
              "qty",
              Column.repeat(ColumnType.decimal(38, 8), new BigDecimal("923456789.12345678"), 1))
          .column("wide", Column.repeat(ColumnType.decimal(38, 18), new BigDecimal("1000"), 1))
          .column(
              "huge", Column.repeat(ColumnType.decimal(38, 0), new BigDecimal("9".repeat(38)), 1))
          .column("gap", Column.repeat(ColumnType.decimal(10, 2), null, 1))
          .text("bid", "9.50")
          .text("ask", "10")
          .text("same", "9.5")
          .text("far", "Infinity")
          .text("id", "9007199254740993")
          .text("site", "oslo")
          .text("p", "0.30000000000000004")
          .text("big", "1e300")
          .text("tiny", "1e-300")
          .longs("n", 3)
          .doubles("x", 0.2)
          .doubleArrays("samples", new double[] {1})
          .build();

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          price + 0.1 => decimal(11,2)[0.30]
          -0.1 - price => decimal(11,2)[-0.30]
          price * (1 + 0.1 * abs(n)) => decimal(31,3)[0.260]
          qty * price => decimal(38,10)[184691357.8246913560]
          qty + 1e-8 => decimal(38,8)[923456789.12345679]
          wide * wide => decimal[1000000.0000000000000000000000000000000]
          price % 0.15 => decimal(10,2)[0.05]
          price % 0 => decimal(21,2)[null]
          coalesce(gap, 0.125) => decimal(11,3)[0.125]
          gap + 1 => decimal(22,2)[null]
          if(n > 5, huge + 1, 0) => decimal(38,0)[0]
          price + x => double[0.4]
          price + 1e300 => double[1.0E300]
          price / 2 => double[0.1]
          sqrt(wide * 10) => double[100.0]
          0.1 + 0.2 => double[0.30000000000000004]
          qty > 923456789.12345677 => boolean[true]
          qty == 923456789.1234568 => boolean[false]
          qty == qty / 1 => boolean[false]
          price == x => boolean[true]
          huge > 0.1 => boolean[true]
          bid => text[9.50]
          p * p * p => decimal[0.02700000000000001080000000000000144000]
          bid * huge => decimal[949999999999999999999999999999999999990]
          tiny * big == 1 => boolean[true]
          big + 1 == big => boolean[true]
          tiny * tiny == 0 => boolean[true]
          bid * 2 => decimal[19.00]
          ask + n => decimal[13]
          id % 10 => decimal[3]
          id > 9007199254740992 => boolean[true]
          bid < ask => boolean[true]
          n < ask => boolean[true]
          bid == same => boolean[false]
          bid > 0 && bid == same => boolean[true]
          far > 1e300 => boolean[true]
          coalesce(samples, samples) => double[][[1.0]]
          """)
  void givesItsTypeAlsoForNoRows(String text, String expected) {
    Column result = Expression.of(text).evaluate(ROW, ZoneOffset.UTC);
    assertThat(result).hasToString(expected);
    assertThat(Expression.of(text).evaluate(ROW.first(0), ZoneOffset.UTC).type())
        .isEqualTo(result.type());
  }

  @ParameterizedTest
  @ValueSource(strings = {"huge + 1", "-huge - n", "huge * price", "huge + price", "big * big"})
  void pastThirtyEightDigitsIsAnOverflow(String text) {
    assertThatThrownBy(() -> Expression.of(text).evaluate(ROW, ZoneOffset.UTC))
        .isInstanceOf(TidetableException.class)
        .hasMessageContaining("divide by 1 first")
        .hasRootCauseInstanceOf(ArithmeticException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          1 + site => position 5: this gives text, but a number is needed, and "oslo" is none
          samples + 1 => this gives an array, but a number is needed
          samples == samples => arrays cannot be compared
          coalesce(bid, n) => this gives a number, but text is needed
          """)
  void whatIsNoNumberIsNamed(String text, String message) {
    assertThatThrownBy(() -> Expression.of(text).evaluate(ROW, ZoneOffset.UTC))
        .hasMessageContaining(message);
  }

  @Property(seed = "1", tries = 500)
  void agreesWithBigDecimal(@ForAll long seed) {
    Random random = new Random(seed);
    RandomDecimals a = RandomDecimals.of(random, 8, 19);
    RandomDecimals b = RandomDecimals.of(random, 8, 18);
    Timetable table =
        Timetable.builder()
            .every(Duration.ofSeconds(1), Instant.EPOCH)
            .column("a", a.column())
            .column("b", b.column())
            .build();
    Map<String, BiFunction<BigDecimal, BigDecimal, Object>> rules =
        Map.of(
            "a + b", BigDecimal::add,
            "a - b", BigDecimal::subtract,
            "-a * b", (x, y) -> x.negate().multiply(y),
            "a + 0.1 - b", (x, y) -> x.add(new BigDecimal("0.1")).subtract(y),
            "a < b", (x, y) -> x.compareTo(y) < 0,
            "a + 0 >= b", (x, y) -> x.compareTo(y) >= 0,
            "a + b - b == a", (x, y) -> true);
    rules.forEach((text, rule) -> {
      List<Object> expected = new ArrayList<>();
      for (int row = 0; row < table.rowCount(); row++) {
        BigDecimal x = a.values().get(row);
        BigDecimal y = b.values().get(row);
        expected.add(x == null || y == null ? null : rule.apply(x, y));
      }
      assertThat(Expression.of(text).evaluate(table, ZoneOffset.UTC).toList())
          .as(text)
          .isEqualTo(expected);
    });
  }
}
