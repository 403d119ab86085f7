package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.readFile;
import static dev.tidetable.options.ReadOptions.DEFAULTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.spi.Progress;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileSourcesTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private static byte[] gzip(String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void theFilesOfAGlobAreOneTable() throws IOException {
    write("a.csv", "time,x\n03/04/2021,1\n");
    write("b.csv", "");
    write("c.csv", "Time;y;X\n13/03/2021;c;2,5\n");
    write(".hidden.csv", "nonsense");
    write("deep/d.csv", "time,x\n2021-05-01,3\n");
    Timetable table = readFile(folder.resolve("*.csv"), DEFAULTS);
    assertThat(Reading.times(table))
        .containsExactly("2021-03-13T00:00:00Z", "2021-04-03T00:00:00Z");
    assertThat(table.column("x").toList()).containsExactly(2.5, 1.0);
    assertThat(table.column("y").toList()).containsExactly("c", null);
    assertThat(readFile(folder.resolve("**/*.csv"), DEFAULTS).rowCount()).isEqualTo(3);
  }

  @Test
  void aNameWithBracketsIsAFileIfThereIsOne() throws IOException {
    assertThat(readFile(write("a[1].csv", "time\n2024-01-01\n"), DEFAULTS).rowCount()).isOne();
  }

  @Test
  void whatCannotBeReadIsNamed() throws IOException {
    assertThatThrownBy(() -> readFile(folder.resolve("no.csv"), DEFAULTS))
        .hasMessageContaining("no.csv: no such file");
    assertThatThrownBy(() -> readFile(folder.resolve("*.tsv"), DEFAULTS))
        .hasMessageContaining("no file matches");
    assertThatThrownBy(() -> readFile(folder, DEFAULTS)).hasMessageContaining("is a folder");
    assertThatThrownBy(() -> readFile(write("e.csv", " \n"), DEFAULTS))
        .hasMessageContaining("e.csv is empty");
    assertThatThrownBy(() -> readFile(write("s.xlsx", "PK\3\4..."), DEFAULTS))
        .hasMessageContaining("save it as CSV");
  }

  @Test
  void everyMemberOfAGzipFileIsReadAndOneCutShortIsAnError() throws IOException {
    byte[] packed = gzip("time,x\n2024-01-01,1\n", "2024-01-02,2\n");
    Path file = Files.write(folder.resolve("a.csv.gz"), packed);
    assertThat(readFile(file, DEFAULTS).column("x").toList()).containsExactly(1L, 2L);
    assertThat(Reading.read(packed, DEFAULTS, Columns.all(), null).rowCount()).isEqualTo(2);
    Files.write(file, Arrays.copyOf(packed, packed.length - 10));
    assertThatThrownBy(() -> readFile(file, DEFAULTS)).hasMessageContaining("cut short");
  }

  @Test
  void aBadLastRowIsFoundBeforeAnyRowIsGiven() throws IOException {
    String name =
        write("a.csv", "t,x\n" + "2024-01-01,1\n".repeat(99_999) + "2024-01-01,x").toString();
    for (Order order : Order.values()) {
      ReadOptions options = DEFAULTS.withOrder(order);
      assertThatThrownBy(
              () -> FileInput.open(name, System.in, options, Columns.all(), null, Progress.NONE))
          .hasMessage(name + ", line 100001: column \"x\": \"x\" is not a number");
    }
  }

  @Test
  void progressEndsAtTheSizeOfTheFile() throws IOException {
    Path file = write("a.csv", "time,x\n" + "2024-01-01,1\n".repeat(300_000));
    List<Double> shares = new ArrayList<>();
    Progress progress = (read, total) -> shares.add((double) read / total);
    InputStream none = InputStream.nullInputStream();
    FileInput.open(file.toString(), none, DEFAULTS, Columns.all(), null, progress).close();
    assertThat(shares).isSorted().endsWith(1.0);
    assertThat(shares.get(0)).isLessThan(1);
  }

  @ParameterizedTest
  @Timeout(20)
  @CsvSource(
      delimiter = '|',
      value = {
        "time,x\\n2024-01-02,1|2024-01-01,2.5",
        "{\"time\":\"2024-01-02\",\"x\":1}|{\"time\":\"2024-01-01\",\"x\":2.5}"
      })
  void aPipeInArrivalOrderGivesEachRowAsItComes(String first, String second) throws IOException {
    PipedOutputStream pipe = new PipedOutputStream();
    InputStream in = new PipedInputStream(pipe);
    pipe.write((first.replace("\\n", "\n") + "\n").getBytes(UTF_8));
    ReadOptions options = DEFAULTS.withOrder(Order.ARRIVAL);
    try (FileInput input = FileInput.open("-", in, options, Columns.all(), null, Progress.NONE)) {
      assertThat(input.next().rows().column("x").toList()).containsExactly(1L);
      pipe.write((second + "\n").getBytes(UTF_8));
      assertThat(input.next().rows().column("x").toList()).containsExactly(2.5);
      pipe.close();
      assertThat(input.next()).isNull();
    }
  }
}
