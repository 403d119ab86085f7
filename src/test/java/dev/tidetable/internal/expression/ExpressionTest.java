package dev.tidetable.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
  private static final Timetable ROW =
      Timetable.builder()
          .times(Instant.parse("2024-05-01T12:00:00Z"))
          .longs("n", 7)
          .longs("big", 9_007_199_254_740_993L)
          .doubles("x", 2.5)
          .doubles("nan", Double.NaN)
          .booleans("ok", true)
          .text("site", "oslo")
          .longs("car.engine.rpm", 900)
          .longs("Air Quality", 3)
          .column("gap", Column.repeat(ColumnType.DOUBLE, null, 1))
          .column("blank", Column.repeat(ColumnType.TEXT, null, 1))
          .build();

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          1 + 2 * 3 - 4 => 3
          concat(site, "-", n, ok) => oslo-7true
          concat(x, "/", n * 1.0, "/", 1e21, "/", nan) => 2.5/7/1000000000000000000000/NaN
          concat("at ", timestamp) => at 2024-05-01T12:00:00Z
          concat(site, gap) => null
          concat(site, n) == "oslo7" => true
          hour(blank) => null
          year(time("1969-12-31T23:59:59.5Z")) => 1969
          seconds(time("2024-05-01T12:00:00.25Z"), timestamp) => -0.25
          seconds(time("1700-01-01T00:00:00Z"), time("2200-01-01T00:00:00Z")) => 1.57784544E10
          10 - 3 - 2 => 5
          n / 2 => 3.5
          8 / 4 / 2 => 1.0
          n / 0 => Infinity
          -x^2 => -6.25
          2^-1 * 4 => 2.0
          2^3^2 => 512.0
          n--1 => 8
          -n % 3 => 2
          -x % 2 => 1.5
          n % 0 => null
          x % 0 => null
          1e3 + .5 => 1000.5
          big + 1 => 9007199254740994
          big > 9007199254740992.0 => true
          n == 7.0 => true
          n = 7 && x != 1 => true
          nan == nan || nan < 1 || nan >= 1 => false
          nan != nan => true
          true || true && false => true
          !!ok && !(n<=6) => true
          site == "oslo" && site < 'paris' => true
          contains(site, "sl") && startswith(site, "o") && !endswith(site, "s") => true
          timestamp >= time("2024-05-01T14:00:00+02:00") => true
          car.engine.rpm * 2 + col("Air Quality") => 1803
          gap + 1 => null
          blank + 1 => null
          gap > 1 || true => true
          gap > 1 && false => false
          !(gap > 1 && n < 0) => true
          if(gap > 1 || ok, 1, 2) => 1
          blank || ok => true
          if(big < 1000, big * big, 0) => 0
          if(big > 1000, 0, abs(big * big) + 1) => 0
          big < 1000 && big * big > 5 => false
          ok || big * big > 5 => true
          coalesce(n, big * big) => 7
          big - 9007199254740992.0 => 1.0
          -9007199254740992.0 + big => 1.0
          big % 10.0 => 3.0
          -big % 10.0 => 7.0
          big + n / 0 => Infinity
          9000000000000021000 / 1000 - 9000000000000021 => 0.0
          9223372036854775807 < 9223372036854775808.0 => true
          big == 9007199254740992.0 => false
          0.0 == -0.0 => true
          round(big, 0) => 9007199254740993
          round(-big - 2, -1) => -9007199254741000
          round(0.0, 400) + round(x, -400) => 0.0
          blank == n => null
          ismissing(gap) && !ismissing(nan) && isnan(nan) && !isfinite(nan) => true
          coalesce(gap, blank, n) => 7
          if(ok, site, "elsewhere") => oslo
          if(n > 9, gap, 1) => 1.0
          if(gap > 9, 1, 2) => null
          max(1, n, 3, 2, 0) + min(n, 2) => 9
          round(x) + round(-x) + round(0.49999999999999994) => 0.0
          round(pi, 2) => 3.14
          round(1250, -2) => 1300
          round(1250.0, -2) => 1300.0
          floor(-x) * ceil(x) * sign(-n) * abs(-2) => 18.0
          log2(2^29) + log10(1000) + log(exp(1)) => 33.0
          hypot(3, 4) + sqrt(16) + cbrt(27) + pow(2, 3) => 20.0
          round(asin(sin(0.5)) + acos(cos(0.25)) + atan(tan(0.125)), 9) => 0.875
          round(sinh(1) / cosh(1) / tanh(1), 9) => 1.0
          """)
  void computes(String text, String expected) {
    assertThat(String.valueOf(Expression.of(text).evaluate(ROW, ZoneOffset.UTC).get(0)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          `` => 1: a value is missing
          x > => 4: a value is missing
          hour(1) => 6: this gives a number, but a time is needed
          concat(x) => 1: concat takes 2 or more values
          x n + => 3: an operator is missing
          max(x n) => 7: an operator is missing
          x and n => 3: an operator is missing; write && for
          x OR n => 3: an operator is missing; write || for
          temp > && ok => 8: a value is missing
          x + * 2 => 5: a value is missing
          (x + ) => 6: a value is missing
          x > 1,5 => 6: a comma belongs
          (x + 1 => 7: closing parenthesis not found
          x & n => 3: undefined operator '&'
          1 + sqr(x) => 5: no function "sqr"; did you mean "sqrt"?
          abs(x, n) => 1: abs takes 1 value, not 2
          x + "a" => 5: this gives text, but a number is needed
          1 < x < 3 => 9: this gives a number, but true or false is needed
          timestamp > 5 => 13: this gives a number, but a time is needed
          x > 1 && x => 10: x cannot be both
          99999999999999999999 => 1: 99999999999999999999 does not fit in 64 bits
          time("May") => 1: "May" is not a time
          col(site) => 1: col takes quoted text
          site.length(1) => 6: only the parts of a column's name
          System.exit(1) => 8: only the parts of a column's name
          random(1) => 1: no function "random"
          """)
  void showsWhereAMistakeIsWithNoRowsAtHand(String text, String message) {
    assertThatThrownBy(() -> Expression.of(text))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith("at position " + message);
  }

  @ParameterizedTest
  @CsvSource({
    "true,  true,  true,  true",
    "true,  false, false, true",
    "false, false, false, false",
    "true,       ,      , true",
    "false,      , false,     ",
    "     ,      ,      ,     "
  })
  void logicHasThreeValuesInEitherOrder(Boolean a, Boolean b, Boolean and, Boolean or) {
    Timetable row =
        ROW.with("a", Column.repeat(ColumnType.BOOLEAN, a, 1))
            .with("b", Column.repeat(ColumnType.BOOLEAN, b, 1));
    assertThat(List.of("a && b", "b && a", "a || b", "b || a"))
        .map(text -> Expression.of(text).evaluate(row, ZoneOffset.UTC).get(0))
        .containsExactly(and, and, or, or);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"if(ok, big * big, 0)", "ok && big * big > 5", "coalesce(gap, big * big)"})
  void anOverflowThatCountsIsAnError(String text) {
    assertThatThrownBy(() -> Expression.of(text).evaluate(ROW, ZoneOffset.UTC))
        .hasMessageContaining("does not fit in 64 bits");
  }

  @Test
  void marksThePlace() {
    assertThatThrownBy(() -> Expression.condition("x + 1"))
        .hasMessage(
            "at position 3: this gives a number, but true or false is needed\n  x + 1\n    ^");
  }

  @Test
  void namesWhatIsWrongWithTheRows() {
    Timetable samples = ROW.with("samples", DoubleArrayColumn.of(new double[] {1}));
    assertThatThrownBy(
            () -> Expression.of("concat(site, samples)").evaluate(samples, ZoneOffset.UTC))
        .hasMessageContaining("an array cannot be made text");
    assertThatThrownBy(() -> Expression.of("1 + site").evaluate(ROW, ZoneOffset.UTC))
        .hasMessageContaining("5: this gives text");
    assertThatThrownBy(() -> Expression.of("sitte").evaluate(ROW, ZoneOffset.UTC))
        .hasMessageContaining("did you mean \"site\"");
    assertThatThrownBy(() -> Expression.of("big * big").evaluate(ROW, ZoneOffset.UTC))
        .hasMessageContaining("does not fit in 64 bits");
  }

  @Test
  void declaresTheColumnsThatItReads() {
    Columns read =
        Expression.condition("x > pi && n < 4 && site == 'a' && timestamp > t")
            .addColumnsTo(Columns.only(), Set.of());
    assertThat(read.names()).containsExactly("x", "n", "site", "t");
    assertThat(read.types("n"))
        .contains(ColumnType.LONG, ColumnType.DOUBLE, ColumnType.decimal(9, 2))
        .allMatch(ColumnType::isNumber);
  }

  @Test
  void refusesWhatWouldOverflowTheStack() {
    assertThatThrownBy(() -> Expression.of("-".repeat(300) + "1"))
        .hasMessageContaining("limit of 250");
    assertThatThrownBy(() -> Expression.of("(".repeat(9999) + "1" + ")".repeat(9999)))
        .hasMessageContaining("limit of 2,000");
  }

  @Test
  void theManualListsEveryFunction() throws IOException {
    assertThat(Files.readString(Path.of("docs/expressions.md")))
        .contains(Expression.functionNames().stream().map(name -> "`" + name + "(").toList());
  }

  @Property(seed = "1", tries = 5_000)
  void anyTextGivesAValueOrAMessage(@ForAll("fragments") List<String> fragments) {
    String text = String.join("", fragments);
    Throwable thrown =
        catchThrowable(
            () -> assertThat(Expression.of(text).evaluate(ROW, ZoneOffset.UTC).size()).isOne());
    if (thrown != null) {
      assertThat(thrown)
          .as(text)
          .isInstanceOf(TidetableException.class)
          .hasMessageStartingWith("at position");
    }
  }

  @Provide
  Arbitrary<List<String>> fragments() {
    return Arbitraries.of(
            "n",
            "x",
            "ok",
            "site",
            "gap",
            "blank",
            "1",
            "0x",
            "e",
            ".",
            " ",
            "(",
            ")",
            ",",
            "+",
            "-",
            "^",
            "%",
            "!",
            "<",
            "==",
            "&&",
            "'",
            "\\",
            "if(",
            "max(",
            "coalesce(")
        .list()
        .ofMaxSize(7);
  }
}
