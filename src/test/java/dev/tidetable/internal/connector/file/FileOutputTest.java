package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.at;
import static dev.tidetable.internal.connector.file.Reading.print;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.csv.CsvFormat;
import dev.tidetable.internal.format.table.AlignedOutput;
import dev.tidetable.internal.spi.FileFormat.Destination;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileOutputTest {
  private static final Timetable ROW = at("2024-01-01T00:00:01Z");
  private static final Timetable SUMS =
      at("2024-01-01T00:00:01Z", "2024-01-01T00:00:02.250Z")
          .with("key", TextColumn.of("0", "-1"))
          .with("sum", DoubleColumn.of(36, -0.5));

  @TempDir Path folder;

  @Test
  void eachFormatIsAsDocumented() {
    assertThat(print(SUMS, "csv"))
        .isEqualTo(
            "timestamp,key,sum\n2024-01-01T00:00:01Z,0,36.0\n2024-01-01T00:00:02.250Z,-1,-0.5\n");
    String first = "{\"timestamp\":\"2024-01-01T00:00:01Z\",\"key\":\"0\",\"sum\":36.0}";
    assertThat(print(SUMS.first(1), "jsonl")).isEqualTo(first + "\n");
    assertThat(print(SUMS.first(1), "json")).isEqualTo("[\n" + first + "\n]\n");
    assertThat(print(SUMS, "table"))
        .isEqualTo(
            """
            timestamp                 key   sum
            2024-01-01T00:00:01Z      0    36.0
            2024-01-01T00:00:02.250Z  -1   -0.5
            """);
    assertThat(AlignedOutput.preview(SUMS.first(1), ZoneId.of("Europe/Berlin")))
        .isEqualTo(
            """
            timestamp                  key      sum
            time                       text  double
            2024-01-01T01:00:01+01:00  0       36.0
            """);
  }

  @Test
  void aTableWithNoRowsStillHasItsHeader() {
    assertThat(print(SUMS.first(0), "csv")).isEqualTo("timestamp,key,sum\n");
    assertThat(print(SUMS.first(0), "json")).isEqualTo("[]\n");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "=1+1,'=1+1",
        "+A1,'+A1",
        "-2+3,'-2+3",
        "@x,'@x",
        "'=1,''=1",
        "'tis,'tis",
        "-5,\"-5\""
      })
  void textStaysTextInASpreadsheetAndReadsBackUnchanged(String text, String cell) {
    Timetable table = ROW.with("=name", TextColumn.of(text));
    String csv = print(table, "csv");
    assertThat(csv).isEqualTo("timestamp,'=name\n2024-01-01T00:00:01Z," + cell + "\n");
    assertThat(Reading.read(csv)).isEqualTo(table);
  }

  @Test
  void aTerminalIsSentNoEscapesButAPipeGetsThemUnchanged() {
    Timetable table = ROW.with("a\u001b[1m", TextColumn.of("\u001b[31mred\u009b0m\u0007"));
    for (String format : List.of("table", "csv", "tsv", "jsonl", "json")) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (SinkWriter out = FileFormats.named(format).writer(bytes, UTC, Destination.TERMINAL)) {
        out.write(table);
        out.commit();
      }
      assertThat(bytes.toString(UTF_8))
          .contains("red")
          .doesNotContain("\u001b", "\u009b", "\u0007");
    }
    assertThat(Reading.read(print(table, "csv"))).isEqualTo(table);
  }

  @Test
  void aNewColumnAfterTheHeaderStopsACsvStream() {
    try (SinkWriter out =
        CsvFormat.CSV.writer(OutputStream.nullOutputStream(), UTC, Destination.PIPE)) {
      out.write(SUMS);
      out.flush();
      assertThatThrownBy(() -> out.write(ROW.with("late", LongColumn.of(1))))
          .hasMessageContainingAll("\"late\"", "--format jsonl");
    }
  }

  @Test
  void aClosedPipeSurfacesAsItIs() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    try (SinkWriter out = CsvFormat.CSV.writer(closed, UTC, Destination.PIPE)) {
      out.write(SUMS);
      assertThatThrownBy(out::flush).isInstanceOf(UncheckedIOException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.tsv", "a.CSV.gz", "a.jsonl", "a.json.gz"})
  void aFileHasEveryColumnHoweverLateItCame(String name) {
    Timetable early = ROW.with("note", TextColumn.of("a,\"\n\t")).take(new int[100_000]);
    Timetable late = ROW.with("late", LongColumn.of(7));
    try (SinkWriter out = FileOutput.open(folder.resolve(name), null, UTC, false)) {
      out.write(early);
      out.write(late);
      assertThat(folder.resolve(name)).doesNotExist();
      out.commit();
    }
    assertThat(Reading.readFile(folder.resolve(name), ReadOptions.DEFAULTS))
        .isEqualTo(early.concat(late));
    assertThat(folder.toFile().list()).containsExactly(name);
  }

  @Test
  void anEarlierFileIsUntouchedUntilTheCommitAndKeepsItsPermissions() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "earlier");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    try (SinkWriter out = FileOutput.open(file, null, UTC, false)) {
      out.write(SUMS.take(new int[100_000]));
    }
    assertThat(file).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactly("a.csv");
    try (SinkWriter out = FileOutput.open(file, null, UTC, false)) {
      out.commit();
    }
    assertThat(file).hasContent("timestamp\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void aMissingFolderIsFoundBeforeAnyWork() {
    assertThatThrownBy(() -> FileOutput.open(folder.resolve("no/a.csv"), null, UTC, false))
        .hasMessageContaining("there is no folder");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.tsv.gz", "a.jsonl", "a.json"})
  void appendingKeepsTheEarlierRows(String name) {
    Timetable more = at("2025-01-01T00:00:00Z").with("n", LongColumn.of(1));
    for (Timetable table : List.of(SUMS, more)) {
      try (SinkWriter out = FileOutput.open(folder.resolve(name), null, UTC, true)) {
        out.write(table);
        out.commit();
      }
    }
    assertThat(Reading.readFile(folder.resolve(name), ReadOptions.DEFAULTS))
        .isEqualTo(SUMS.concat(more));
  }

  @Test
  void appendingLeavesAFileOfAnotherFormAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "Report\ndate;x\n2024-01-01;1\n");
    assertThatThrownBy(() -> FileOutput.open(file, null, UTC, true))
        .hasMessageContaining("cannot append");
    assertThat(folder.toFile().list()).containsExactly("a.csv");
  }
}
