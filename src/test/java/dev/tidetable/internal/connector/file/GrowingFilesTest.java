package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.at;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that get more rows: by a flush, or by another write. */
class GrowingFilesTest {
  private static final Timetable MORE = at("2025-01-01T00:00:00Z").with("n", LongColumn.of(1));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.tsv.gz", "a.jsonl", "a.jsonl.gz", "a.json", "a.json.gz"})
  void aFileIsWholeAfterEachFlushWhateverColumnsCome(String name) {
    Path file = folder.resolve(name);
    Random random = new Random(5);
    Timetable all = Timetable.empty();
    int second = 0;
    for (int write = 0; write < 4; write++) {
      try (SinkWriter out = FileOutput.open(file, null, UTC, true)) {
        for (int flush = 0; flush < 6; flush++) {
          StringBuilder text = new StringBuilder("x");
          random.ints(6, 0, 7).forEach(pick -> text.append("\",\t\n\ré ".charAt(pick)));
          Timetable rows =
              at(Instant.ofEpochSecond(1_700_000_000L + second++).toString())
                  .with("=c,\"" + random.nextInt(1 + second / 3), TextColumn.of(text + "x"))
                  .take(new int[1 + random.nextInt(2000)]);
          out.write(rows);
          out.flush();
          all = all.concat(rows);
          assertThat(Reading.readFile(file, ReadOptions.DEFAULTS)).isEqualTo(all);
        }
        if (write % 2 == 0) {
          out.commit();
        } else {
          out.write(MORE.take(new int[50_000]));
        }
      }
      assertThat(Reading.readFile(file, ReadOptions.DEFAULTS)).isEqualTo(all);
      assertThat(folder.toFile().list()).containsExactly(name);
    }
  }

  @Test
  void appendingLeavesEarlierJsonLinesAsTheyAre() throws IOException {
    String earlier =
        "{\"timestamp\":\"2024-01-01T09:00:00+01:00\",\"note\":\"2024-01-01 08:00\",\"n\":1.50}\n"
            + "{\"timestamp\":\"2024-01-01T09:00:00Z\",\"pos\":{\"x\":1},\"tags\":[1],\"n\":2}";
    assertThat(appended("a.jsonl", earlier, MORE))
        .isEqualTo(earlier + "\n{\"timestamp\":\"2025-01-01T01:00:00+01:00\",\"n\":1}\n");
  }

  @Test
  void appendingLeavesEarlierCellsAsTheyAre() throws IOException {
    String earlier =
        "timestamp,note,n\r\n2024-01-01T08:00:00Z,2024-01-01 08:00,1.50\r\n"
            + "2024-01-01T09:00:00Z,5\" pipe,NA\r\n";
    assertThat(appended("a.csv", earlier, MORE))
        .isEqualTo(earlier + "2025-01-01T01:00:00+01:00,,1\n");
    assertThat(appended("b.csv", earlier, MORE.with("new", LongColumn.of(2))))
        .isEqualTo(
            earlier.replace("\r", ",\r").replace("n,\r", "n,new\r")
                + "2025-01-01T01:00:00+01:00,,1,2\n");
  }

  @Test
  void aFileThatWasCutShortIsNotAppendedTo() throws IOException {
    String torn = "timestamp,note\n2024-01-01T08:00:00Z,a\n2024-01-01T09:00:00Z,\"half";
    assertThatThrownBy(() -> appended("a.csv", torn, MORE)).hasMessageContaining("line 3");
    assertThat(folder.resolve("a.csv")).hasContent(torn);
  }

  @Test
  void oneOfTwoWritesAtOnceFailsRatherThanLoseTheOthersRows() throws IOException {
    Path file = folder.resolve("a.csv");
    try (SinkWriter slow = FileOutput.open(file, null, UTC, true)) {
      slow.write(MORE);
      String other = appended("a.csv", "", MORE.with("other", LongColumn.of(2)));
      assertThatThrownBy(slow::commit).hasMessageContainingAll("meanwhile", "try again");
      assertThat(file).hasContent(other);
    }
  }

  private String appended(String name, String earlier, Timetable rows) throws IOException {
    Path file = Files.writeString(folder.resolve(name), earlier);
    try (SinkWriter out = FileOutput.open(file, null, ZoneId.of("Europe/Berlin"), true)) {
      out.write(rows);
      out.commit();
    }
    return Files.readString(file);
  }
}
