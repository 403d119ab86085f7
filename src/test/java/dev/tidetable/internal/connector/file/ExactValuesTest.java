package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.print;
import static dev.tidetable.internal.connector.file.Reading.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Decimals, arrays and quoted numbers, which CSV and JSON read alike. */
class ExactValuesTest {
  enum Form {
    CSV,
    JSON;

    /** A file with these JSON values in the column x. Single quotes stand for double ones. */
    String of(List<String> values) {
      StringBuilder text = new StringBuilder(this == CSV ? "time,x\n" : "");
      for (String given : values) {
        String value = given.replace('\'', '"');
        String cell = value.startsWith("[") ? '"' + value.replace("\"", "\"\"") + '"' : value;
        text.append(
            this == CSV
                ? "2024-01-01," + cell + "\n"
                : "{\"time\":\"2024-01-01\",\"x\":" + value + "}\n");
      }
      return text.toString();
    }

    String of(String... values) {
      return of(List.of(values));
    }

    /** The last value comes after the survey. */
    String late(String usual, String last) {
      return of(Stream.concat(Collections.nCopies(1000, usual).stream(), Stream.of(last)).toList());
    }
  }

  private static ReadOptions typed(ColumnType type) {
    return ReadOptions.DEFAULTS.withSchema(Schema.EMPTY.with("x", type));
  }

  private static List<String> texts(Timetable table) {
    return table.column("x").toList().stream()
        .map(cell -> cell instanceof BigDecimal exact ? exact.toPlainString() : "" + cell)
        .toList();
  }

  private static List<String> notices(String text) {
    InputStream in = new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    try (FileInput input =
        FileInput.open("-", in, ReadOptions.DEFAULTS, Columns.all(), null, Progress.NONE)) {
      return input.notices();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          decimal  | 1.5 923456789.12345678
          decimal  | 0.5 9007199254740993
          decimal  | 1 25000000000000000000
          double   | 0.30000000000000004 0.10000000000000001 0.0012345678901234567
          double   | 9.2345678912345678e8
          double   | 0.5 100000000000000000000
          double   | NaN 923456789.12345678
          long     | 1 9007199254740993
          text     | '0.10' '0.20'
          double[] | [1,2.5] [] [3] ['NaN',1e3]
          text     | []
          text     | [1,2] [1,2] ['a']
          text     | [1,null]
          text     | [[1],[2]]
          text     | [9007199254740993]
          text     | [923456789.12345678]
          """)
  void theSurveyFindsATypeThatChangesNoValue(String type, String values) {
    for (Form form : Form.values()) {
      assertThat(read(form.of(values.split(" "))).schema().type("x"))
          .as("%s", form)
          .hasToString(type);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aGuessedDecimalTakesLaterValuesOfAnyScale(Form form) {
    Timetable table = read(form.late("923456789.12345678", "-0.000000000000000000012"));

    assertThat(texts(table)).endsWith("923456789.12345678", "-0.000000000000000000012");
    assertThatThrownBy(() -> read(form.late("923456789.12345678", "1." + "1".repeat(38))))
        .hasMessageContainingAll("38 digits", "--schema");
    assertThatThrownBy(() -> read(form.late("923456789.12345678", "NaN")))
        .hasMessageContainingAll("NaN", "double with --schema");
  }

  @ParameterizedTest
  @EnumSource
  void aGivenDecimalRoundsNothing(Form form) {
    List<Rejected> rejected = new ArrayList<>();
    String text = form.of("1.5", "1.005", "'2.25'", "null", "1000", "7");

    Timetable table = read(text, typed(ColumnType.decimal(5, 2)), Columns.all(), rejected::add);

    assertThat(texts(table)).containsExactly("1.50", "2.25", "null", "7.00");
    assertThat(rejected)
        .extracting(Rejected::reason)
        .containsExactly(
            "column \"x\": 1.005 does not fit in decimal(5,2); make the column a wider decimal with"
                + " --schema",
            "column \"x\": 1000 does not fit in decimal(5,2); make the column a wider decimal with"
                + " --schema");
  }

  @Test
  void aDecimalMayHaveACommaAndGroups() {
    assertThat(texts(read("time;x\n2024-01-01;-923.456.789,12345678\n2024-01-02;0,5\n")))
        .containsExactly("-923456789.12345678", "0.5");
  }

  @Test
  void aRowThatIsBadElsewhereLeavesNoDecimal() {
    String text =
        "time,x,y\n2024-01-01,1.5,1\n2024-01-01,2.5,no\n2024-01-01,,2\n2024-01-01,3.5,no\n";

    assertThat(texts(read(text, typed(ColumnType.DECIMAL), Columns.all(), row -> {})))
        .containsExactly("1.5", "null");
  }

  @ParameterizedTest
  @EnumSource
  void aLaterNumberThatIsRoundedGetsANotice(Form form) {
    assertThat(notices(form.late("1.5", "0.30000000000000004"))).isEmpty();
    for (String usual : List.of("1.5", "1")) {
      assertThat(notices(form.late(usual, "923456789.12345678")))
          .singleElement()
          .asString()
          .contains("\"x\"", "rounded", "decimal with --schema");
    }
    assertThat(notices(form.late("[1,2]", "[923456789.12345678]")))
        .singleElement()
        .asString()
        .contains("\"x\"", "rounded", "text with --schema");
  }

  @ParameterizedTest
  @EnumSource
  void aLaterArrayThatDoublesCannotHoldIsABadRow(Form form) {
    for (String array : List.of("[9007199254740993]", "[1,null]", "['a']", "[[1]]", "[1e999]")) {
      assertThatThrownBy(() -> read(form.late("[1,2]", array)))
          .hasMessageContainingAll("array of doubles cannot hold", "text with --schema");
    }
  }

  @ParameterizedTest
  @EnumSource
  void arraysStayTextWhereTheSchemaSaysSo(Form form) {
    assertThat(texts(read(form.of("[1,2]"), typed(ColumnType.TEXT)))).containsExactly("[1,2]");
  }

  @ParameterizedTest
  @EnumSource
  void quotedNumbersStayTextWhereNumbersAreAskedFor(Form form) {
    List<Rejected> rejected = new ArrayList<>();
    String text = form.of("'0.10'", "'broken'", "'-2'", "null", "'NaN'");

    Timetable table = read(text, ReadOptions.DEFAULTS, Columns.only().number("x"), rejected::add);

    assertThat(table.text("x").toList()).containsExactly("0.10", "-2", null, "NaN");
    assertThat(rejected).singleElement().extracting(Rejected::reason).asString().contains("broken");
  }

  @ParameterizedTest
  @EnumSource
  void anInputAmongSeveralGivesTheNamedColumnsThatItHas(Form form) {
    Columns columns = Columns.only().number("X").number("other").whereFound();

    assertThat(read(form.of("1.5"), columns).schema()).hasToString("(X double)");
  }

  @Test
  void aNestedOrLateFieldIsFoundInAnInputAmongSeveral() {
    String text = Form.JSON.late("1", "1,'pos':{'y':2}");

    assertThat(read(text, Columns.only().number("pos.y").any("other").whereFound()).schema())
        .hasToString("(pos.y long)");
  }

  @Test
  void aNamedColumnThatIsNullAtFirstGetsTheTypeOfItsFirstValue() {
    assertThat(read(Form.JSON.late("null", "1.5"), Columns.only().any("x")).column("x").get(1000))
        .isEqualTo(1.5);
  }

  @ParameterizedTest
  @CsvSource({"csv", "tsv", "jsonl", "json"})
  void decimalsAndArraysComeBackWithNoSchema(String format) {
    Timetable table =
        read(
            """
            {"time":"2024-01-01","d":923456789.12345678,"a":[1,-2.5e-9,"NaN"]}
            {"time":"2024-01-02","d":0.00000001,"a":[]}
            {"time":"2024-01-03","d":null,"a":[7]}
            {"time":"2024-01-04","d":-1.50,"a":null}
            """);

    assertThat(table.doubleArrays("a").get(0)).containsExactly(1, -2.5e-9, Double.NaN);
    assertThat(read(print(table, format))).isEqualTo(table);
  }
}
