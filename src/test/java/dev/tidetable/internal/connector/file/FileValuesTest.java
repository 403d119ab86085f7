package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileValuesTest {
  /** More rows than the first few chunks hold. */
  private static final int MANY = 100_000;

  private final List<Rejected> rejected = new ArrayList<>();

  private static String column(String... cells) {
    return "time,x\n2024-01-01," + String.join("\n2024-01-01,", cells) + "\n";
  }

  private Timetable readRejecting(String text) {
    return read(text, ReadOptions.DEFAULTS, Columns.all(), rejected::add);
  }

  @Test
  void missingAndEmptyTextStayApart() {
    Timetable table = read("time,a,b,c\n2024-01-01,a,,\"\"\n");
    assertThat(table.column("a").get(0)).isEqualTo("a");
    assertThat(table.column("b").get(0)).isNull();
    assertThat(table.column("c").get(0)).isEqualTo("");
  }

  @Test
  void idsStayText() {
    String long39 = "123456789".repeat(4) + "123";
    assertThat(read(column("007", "12", "13")).column("x").toList())
        .containsExactly("007", "12", "13");
    assertThat(read(column(long39, "1")).column("x").toList()).containsExactly(long39, "1");
    assertThat(read(column("007"), Columns.only().number("x")).column("x").get(0)).isEqualTo("007");
    assertThat(read(column("007"), Columns.only().typed("x", ColumnType.LONG)).column("x").get(0))
        .isEqualTo(7L);
    assertThatThrownBy(() -> read(column("1") + "2024-01-01,2\n".repeat(2000) + "2024-01-01,007"))
        .hasMessageContainingAll("line 2003", "007", "--schema");
  }

  @Test
  void wordsForNothingAreMissingNumbersButStayText() {
    assertThat(read(column("1.5", "NA", "null", "n/a", "", "NaN", "-Inf")).column("x").toList())
        .containsExactly(1.5, null, null, null, null, Double.NaN, Double.NEGATIVE_INFINITY);
    assertThat(read(column("EU", "NA")).column("x").toList()).containsExactly("EU", "NA");
  }

  @Test
  void wholeNumbersStayExact() {
    assertThat(read(column("9007199254740993", "-9223372036854775808")).column("x").toList())
        .containsExactly(9007199254740993L, Long.MIN_VALUE);
    assertThat(read(column("9007199254740993", "0.5")).column("x").toList())
        .containsExactly(new BigDecimal("9007199254740993"), new BigDecimal("0.5"));
    String farApart = column("9007199254740993") + "2024-01-01,1\n".repeat(MANY) + "2024-01-01,0.5";
    assertThatThrownBy(() -> read(farApart))
        .hasMessageContainingAll("line 100003", "too large for doubles", "decimal with --schema");
  }

  @Test
  void aStrayWordAmongNumbersIsRejectedEvenIfItComesFirst() {
    assertThat(readRejecting(column("broken", "20", "20.5", "\"21\"")).column("x").toList())
        .containsExactly(20.0, 20.5, 21.0);
    assertThat(rejected)
        .extracting(Rejected::describe)
        .containsExactly("standard input, line 2: column \"x\": \"broken\" is not a number");
    assertThat(rejectedTexts()).containsExactly("2024-01-01,broken");
  }

  @Test
  void aLateFractionWidensTheWholeColumn() {
    Timetable table = read("time,x\n" + "2024-01-01,2\n".repeat(MANY) + "2024-01-01,0.5\n");
    assertThat(table.schema().type("x")).isEqualTo(ColumnType.DOUBLE);
    assertThat(table.doubles("x").stream().sum()).isEqualTo(2.0 * MANY + 0.5);
  }

  @Test
  void aColumnThatIsEmptyAtFirstGetsItsTypeLaterAndKeepsItsPlace() {
    Timetable table = read("time,x,y\n" + "2024-01-01,,1\n".repeat(MANY) + "2024-01-01,0.5,1\n");
    assertThat(table.schema().toString()).isEqualTo("(x double, y long)");
    assertThat(table.column("x").get(MANY)).isEqualTo(0.5);
  }

  @Test
  void aFieldFirstSeenLateIsANewColumn() {
    String lines = "{\"time\":1700000000,\"a\":1}\n".repeat(MANY);
    Timetable table = read(lines + "{\"time\":1700000000,\"a\":null,\"b\":true,\"key\":7}");
    assertThat(table.last(2).column("a").toList()).containsExactly(1L, null);
    assertThat(table.last(2).column("b").toList()).containsExactly(null, true);
    assertThat(table.last(2).column("key").toList()).containsExactly(null, "7");
  }

  @Test
  void aBadValueInAColumnThatIsNotReadRejectsNothing() {
    String text = "time,x,key,y\n2024-01-01,1,007,1\n2024-01-02,2, NA,oops\n2024-01-03,3,1.0,3\n";
    Timetable table = read(text, Columns.only().number("x"));
    assertThat(table.schema().toString()).isEqualTo("(x long, key text)");
    assertThat(table.column("key").toList()).containsExactly("007", " NA", "1.0");
  }

  @Test
  void aColumnThatIsNotThereIsAnErrorThatListsThoseThatAre() {
    for (String text :
        List.of("time,temp\n2024-01-01,1\n", "{\"time\":\"2024-01-01\",\"temp\":1}")) {
      assertThatThrownBy(() -> read(text, Columns.only().number("tmep")))
          .hasMessageContainingAll("no column \"tmep\"", "time, temp");
    }
  }

  @Test
  void twoColumnsOfOneNameAreBothKeptButNeitherIsPicked() {
    String text = "time,x,x\n2024-01-01,1,2\n";
    assertThat(read(text).columnNames()).containsExactly("x", "x_2");
    assertThatThrownBy(() -> read(text, Columns.only().number("x")))
        .hasMessageContaining("more than one column");
  }

  @Test
  void aTimestampColumnThatIsNotTheRowsTimeIsKept() {
    ReadOptions options = ReadOptions.DEFAULTS.withTime("at");
    String json = "{\"timestamp\":5,\"at\":\"2024-01-01\"}";
    for (String text : List.of("timestamp,at\n5,2024-01-01\n", json)) {
      assertThat(read(text, options).column("body.timestamp").get(0)).isEqualTo(5L);
    }
  }

  @Test
  void theSchemaOverridesTheMajority() {
    ReadOptions options = ReadOptions.DEFAULTS.withSchema(Schema.EMPTY.with("x", ColumnType.TEXT));
    assertThat(read(column("1.50", "2"), options).column("x").toList())
        .containsExactly("1.50", "2");
  }

  @Test
  void brokenRowsAreRejectedOneByOneWithTheirLines() {
    String text =
        """
        time,x,note
        2024-01-01,1,"two
        lines"
        2024-01-02,2,"a"b
        2024-01-03,3
        2024-01-04,4,d,extra
        ,5,e
        #VALUE!,6,f
        2024-01-07,7,"open
        2024-01-08,8,h
        """;
    assertThat(readRejecting(text).column("x").toList()).containsExactly(1L, 8L);
    assertThat(rejectedLines()).containsExactly(4L, 5L, 6L, 7L, 8L, 9L);
    assertThat(rejectedTexts()).isEqualTo(text.lines().toList().subList(3, 9));
  }

  @Test
  void aBrokenLineOfJsonIsRejectedWhole() {
    String text =
        """
        {"t": 1700000000, "R": 1}
        {"R": 1, "T":
        [{"t": 1700000001, "R": 2}, {"t": "never", "R": 3}]
        [{"t": 1700000002, "R": 4}, {"t": 1700000003, "R": 5}]
        """;
    assertThat(readRejecting(text).column("R").toList()).containsExactly(1L, 4L, 5L);
    assertThat(rejectedLines()).containsExactly(2L, 3L);
  }

  @Test
  void aBadObjectInAnArrayIsNamedByItsLine() {
    String start = "[\n{\"t\":1700000000,\"R\":1},\n{\"t\":1700000000,\"R\":2},\n";
    assertThatThrownBy(() -> read(start + "{\"t\":1700000000,\"R\":\"x\"}]"))
        .hasMessageContainingAll("line 4", "\"R\"");
    assertThatThrownBy(() -> read(start)).hasMessageContainingAll("line 4", "not valid JSON");
  }

  @Test
  void cellsWithLineBreaksSurviveTheCutsBetweenChunks() {
    StringBuilder text = new StringBuilder("time,n,note\r\n");
    String note = "\r\n2024-01-01,-1,\"\r\n".repeat(20);
    for (int row = 0; row < 5000; row++) {
      text.append("2024-01-01," + row + ",\"" + note.replace("\"", "\"\"") + "\"\r\n");
    }
    Timetable table = readRejecting(text + "2024-01-01,oops,\r\n");
    assertThat(table.longs("n").stream().sum()).isEqualTo(4999L * 5000 / 2);
    assertThat(table.column("note").toList()).hasSize(5000).containsOnly(note);
    assertThat(rejectedLines()).containsExactly(2 + 5000 * 41L);
  }

  private List<Long> rejectedLines() {
    return rejected.stream().map(row -> row.origin().offset()).toList();
  }

  private List<String> rejectedTexts() {
    return rejected.stream().map(row -> new String(row.value(), StandardCharsets.UTF_8)).toList();
  }
}
