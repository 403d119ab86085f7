package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One table, saved in the ways that spreadsheets, loggers and people save it. */
class CsvFormsTest {
  private static final Timetable EXPECTED =
      Reading.at("2015-11-15T00:00:24Z", "2015-11-15T13:30:00Z")
          .with("air_temp", DoubleColumn.of(-2.5, 1234.5))
          .with("site", TextColumn.of("oslo", "bergen"));
  private static final String HEADER = "time,air_temp,site\n";
  private static final String FIRST = "2015-11-15 00:00:24,-2.5,oslo\n";
  private static final String SECOND = "2015-11-15 13:30:00,1234.5,bergen\n";
  private static final String CLEAN = HEADER + FIRST + SECOND;

  static Stream<String> forms() {
    String semicolons = CLEAN.replace(',', ';');
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        "\ufeff" + CLEAN,
        semicolons,
        "sep=;\n" + semicolons,
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        semicolons.replace('.', ','),
        semicolons.replace('.', ',').replace("1234", "1.234"),
        semicolons.replace('.', ',').replace("1234", "1\u202f234"),
        semicolons.replace("1234", "1'234"),
        CLEAN.replace("1234.5", "\"1,234.5\""),
        CLEAN.replace("1234.5", "\"1234,5\"").replace("-2.5", "\"-2,5\""),
        CLEAN.replace("1234.5", "+1.2345E+03").replace("-2.5", "\u22122.5"),
        CLEAN.replaceAll("[^,\n]+", "\"$0\""),
        CLEAN.replace(",", ", ").replace("oslo", "\"oslo\""),
        CLEAN.replace(",", "  ,  "),
        CLEAN.replace("\n", ",,\n"),
        HEADER + FIRST.replace("\n", ",\n") + SECOND,
        "\n\n" + HEADER + "\n" + FIRST + "   \n,,\n" + SECOND + ",,\n\n",
        "Weather report\n\n" + CLEAN,
        "Weather, by the hour,\n,,\n" + CLEAN,
        "Station,Oslo\nExported,2024-01-05\nRows,2\n" + CLEAN,
        "2024-01-05,,\n" + CLEAN,
        "# logger 7, v2\n# time,of,day\n" + HEADER + FIRST + "# restart\n" + SECOND,
        "# " + CLEAN,
        HEADER + "UTC,degC,\n" + FIRST + SECOND,
        ",Readings,\n" + CLEAN,
        HEADER + FIRST + HEADER + SECOND,
        CLEAN.replace(HEADER, "Time , AIR TEMP,Site\n"),
        HEADER + SECOND + FIRST,
        "site,air_temp,when\noslo,-2.5,2015-11-15 00:00:24\nbergen,1234.5,2015-11-15 13:30\n",
        CLEAN.replace("time", "Date,Time").replace("15 ", "15,"),
        CLEAN.replace("time", "date,time (UTC)").replace("2015-11-15 ", "15/11/2015,"),
        CLEAN.replace("2015-11-15", "15-Nov-2015"),
        CLEAN.replace("2015-11-15", "15.11.2015"),
        CLEAN
            .replace("2015-11-15 00:00:24", "1447545624")
            .replace("2015-11-15 13:30:00", "1447594200000"),
        CLEAN.replace("00:00:24", "01:00:24+01:00").replace("13:30:00", "08:30:00 -0500"),
        """
        [{"time": "2015-11-15T00:00:24Z", "air_temp": -2.5, "site": "oslo"},
         {"site": "bergen", "time": 1447594200,
          "air_temp": 1234.5}]\
        """,
        """
        {"Time": "15/11/2015 00:00:24", "Air Temp": -2.5, "site": "oslo"}

        {"Time": "15/11/2015 13:30:00", "Air Temp": 1234.5, "site": "bergen"}\
        """,
        """
        {
          "date": "2015-11-15", "time": "00:00:24", "air_temp": -2.5, "site": "oslo"
        }
        {
          "date": "2015-11-15", "time": "1:30 PM", "air_temp": 1234.5, "site": "bergen"
        }\
        """);
  }

  @ParameterizedTest
  @MethodSource("forms")
  void everyFormGivesTheSameTable(String text) {
    Timetable table = read(text, Columns.all().number("air_temp").text("site"));
    assertThat(table.columnCount()).isEqualTo(2);
    assertThat(table.select("air_temp", "site")).isEqualTo(EXPECTED);
  }

  @ParameterizedTest
  @MethodSource("forms")
  void theHeaderIsFoundWithNoNameToGoBy(String text) {
    Timetable table = read(text);
    assertThat(table.times()).isEqualTo(EXPECTED.times());
    assertThat(table.columnNames().stream().map(name -> name.toLowerCase().replace(' ', '_')))
        .containsExactlyInAnyOrder("air_temp", "site");
  }

  @Test
  void aFileThatStartsWithItsDataLosesNoRow() {
    Timetable table = read(FIRST + SECOND);
    assertThat(table.columnNames()).containsExactly("column2", "column3");
    assertThat(table.column(0)).isEqualTo(EXPECTED.column(0));
  }

  @Test
  void aHeaderAloneIsATableWithNoRows() {
    Timetable table = read(HEADER);
    assertThat(table.rowCount()).isZero();
    assertThat(table.columnNames()).containsExactly("air_temp", "site");
  }

  @Test
  void aBadFirstRowIsNotTakenForAHeaderOrUnits() {
    assertThatThrownBy(() -> read(HEADER + "yesterday,warm,oslo\n" + FIRST + SECOND))
        .hasMessageContaining("line 2");
    assertThatThrownBy(() -> read(HEADER + "soon,7.5,oslo\n" + FIRST + SECOND))
        .hasMessageContaining("line 2: column \"time\": \"soon\" is not a time");
    assertThatThrownBy(() -> read(HEADER + FIRST.replace("-2.5", "warm") + FIRST + SECOND))
        .hasMessageContaining("line 2: column \"air_temp\": \"warm\" is not a number");
  }

  @Test
  void numbersThatReadTwoWaysNeedTheDecimalMark() {
    String text = "time;n\n2024-01-01;1.234\n2024-01-02;12.500\n";
    assertThatThrownBy(() -> read(text)).hasMessageContainingAll("line 2", "1.234", "--decimal");
    assertThat(read(text, ReadOptions.DEFAULTS.withDecimal(',')).column("n").toList())
        .containsExactly(1234L, 12500L);
    assertThat(read(text, ReadOptions.DEFAULTS.withDecimal('.')).column("n").toList())
        .containsExactly(1.234, 12.5);
    assertThatThrownBy(() -> read("time,n\n2024-01-01,\"1,234\"\n"))
        .hasMessageContaining("--decimal");
  }

  @Test
  void anotherColumnSettlesTheDecimalMark() {
    assertThat(read("time;n;x\n2024-01-01;1.234;0,5\n").column("n").get(0)).isEqualTo(1234L);
    assertThat(read("time,n,x\n2024-01-01,\"1,234\",0.5\n").column("n").get(0)).isEqualTo(1234L);
    assertThat(read("time\tn\n2024-01-01\t1.234\n").column("n").get(0)).isEqualTo(1.234);
  }

  @Test
  void aLateDecimalCommaPutsTheEarlierPointsInDoubt() {
    assertThatThrownBy(
            () -> read("time\tn\n" + "2024-01-01\t1.234\n".repeat(2000) + "2024-01-01\t2,5"))
        .hasMessageContainingAll("line 2002", "--decimal");
  }

  @Test
  void decimalCommasBetweenCommasAreRefused() {
    assertThatThrownBy(() -> read("time,x\n2024-01-01,12,5\n2024-01-02,13,5\n"))
        .hasMessageContaining("line 2: the row has 3 cells, but the header has 2");
  }

  @Test
  void aDelimiterCanBeGiven() {
    assertThat(read(CLEAN.replace(',', '~'), ReadOptions.DEFAULTS.withDelimiter('~')))
        .isEqualTo(EXPECTED);
  }

  @Test
  void anotherEncodingIsNamedAndNotGuessed() {
    String text = CLEAN.replace("oslo", "tromsø");
    for (Charset charset : new Charset[] {StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16}) {
      byte[] bytes = text.getBytes(charset);
      assertThatThrownBy(() -> read(bytes, ReadOptions.DEFAULTS, Columns.all(), null))
          .hasMessageContaining("--encoding");
      ReadOptions options = ReadOptions.DEFAULTS.withEncoding(charset.name());
      assertThat(read(bytes, options, Columns.all(), null).text("site").get(0)).isEqualTo("tromsø");
    }
  }
}
