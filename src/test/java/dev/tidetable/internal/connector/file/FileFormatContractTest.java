package dev.tidetable.internal.connector.file;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.lines.TextFormat;
import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.internal.spi.FileFormat.Destination;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every registered format has to do. A new one is tried here as soon as it is registered. */
class FileFormatContractTest {
  private static final Timetable ROWS =
      Timetable.builder()
          .row(
              Instant.parse("2024-01-02T03:04:05.123456789Z"),
              cells(Long.MAX_VALUE, 0.1, "a,\"b\"\n\u00e9", true))
          .row(Instant.parse("2024-01-02T03:04:06Z"), cells(null, null, null, null))
          .row(Instant.parse("2024-01-02T03:04:07Z"), cells(-3L, -1e300, "c", false))
          .build();

  @TempDir Path folder;

  static Stream<String> written() {
    return FileFormats.writableNames().stream();
  }

  static Stream<String> writtenAndRead() {
    return written()
        .filter(name ->
            FileFormats.named(name) instanceof TextFormat
                || FileFormats.named(name) instanceof FileFormat.Binary);
  }

  @Test
  void noTwoShareANameOrAnExtension() {
    assertThat(FileFormats.ALL.stream().map(FileFormat::name)).doesNotHaveDuplicates();
    for (FileFormat format : FileFormats.ALL) {
      for (String extension : format.extensions()) {
        assertThat(FileFormats.ofFileName("a." + extension.toUpperCase(Locale.ROOT)))
            .isSameAs(format);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("written")
  void aStreamGetsNothingBeforeTheFirstUseAndStaysOpen(String format) {
    ByteArrayOutputStream bytes =
        new ByteArrayOutputStream() {
          @Override
          public void close() {
            throw new AssertionError("closed");
          }
        };
    try (SinkWriter out = FileFormats.named(format).writer(bytes, UTC, Destination.PIPE)) {
      assertThat(bytes.size()).isZero();
      out.write(ROWS);
      out.commit();
      assertThat(bytes.size()).isPositive();
    }
  }

  @ParameterizedTest
  @MethodSource("written")
  void aWriteThatIsNotCommittedLeavesTheFolderAsItWas(String format) throws IOException {
    Path file = Files.writeString(folder.resolve("rows"), "earlier");
    try (SinkWriter out = FileOutput.open(file, FileFormats.named(format), UTC, false)) {
      out.write(ROWS);
    }
    assertThat(folder.toFile().list()).containsExactly("rows");
    assertThat(file).hasContent("earlier");
  }

  @ParameterizedTest
  @MethodSource("written")
  void aFileOfAnotherKindIsNotAppendedTo(String format) throws IOException {
    Path file = Files.writeString(folder.resolve("rows"), "earlier");
    assertThatThrownBy(() -> FileOutput.open(file, FileFormats.named(format), UTC, true))
        .hasMessageContainingAll("cannot append to", format, "write to a new file");
    assertThat(file).hasContent("earlier");
  }

  @ParameterizedTest
  @MethodSource("writtenAndRead")
  void rowsComeBackByTheFilesNameAndFromAPipe(String format) throws IOException {
    Path file = write(format, ROWS.first(1), ROWS.first(0), ROWS.slice(1, 3));
    assertThat(read(file, Columns.all())).isEqualTo(ROWS);
    for (Order order : Order.values()) {
      ReadOptions options = ReadOptions.DEFAULTS.withOrder(order);
      assertThat(Reading.read(Files.readAllBytes(file), options, Columns.all(), null))
          .isEqualTo(ROWS);
    }
  }

  @ParameterizedTest
  @MethodSource("writtenAndRead")
  void aTableWithNoRowsComesBackWithNone(String format) {
    assertThat(read(write(format, ROWS.first(0)), Columns.all()).rowCount()).isZero();
  }

  @ParameterizedTest
  @MethodSource("writtenAndRead")
  void onlyTheColumnsThatAreAskedForComeBack(String format) {
    Path file = write(format, ROWS);
    assertThat(read(file, Columns.only().number("temp"))).isEqualTo(ROWS.select("temp"));
    assertThatThrownBy(() -> read(file, Columns.only().number("tmep")))
        .hasMessageContainingAll(file.toString(), "did you mean \"temp\"");
  }

  @ParameterizedTest
  @MethodSource("writtenAndRead")
  void textIsRefusedWhereNumbersAreAskedFor(String format) {
    Path file = write(format, ROWS);

    assertThatThrownBy(() -> read(file, Columns.only().number("note")))
        .hasMessageContainingAll(file.toString(), "\"note\"");
  }

  private Path write(String format, Timetable... tables) {
    Path file = folder.resolve("rows." + FileFormats.named(format).extensions().getFirst());
    try (SinkWriter out = FileOutput.open(file, null, UTC, false)) {
      Stream.of(tables).forEach(out::write);
      out.commit();
    }
    return file;
  }

  private static Timetable read(Path file, Columns columns) {
    InputStream none = InputStream.nullInputStream();
    return Reading.drain(
        FileInput.open(file.toString(), none, ReadOptions.DEFAULTS, columns, null, Progress.NONE));
  }

  private static Map<String, Object> cells(Long count, Double temp, String note, Boolean open) {
    Map<String, Object> cells = new LinkedHashMap<>();
    cells.put("count", count);
    cells.put("temp", temp);
    cells.put("note", note);
    cells.put("open", open);
    return cells;
  }
}
