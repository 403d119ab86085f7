package dev.tidetable.stream;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStreamTest {
  @TempDir Path folder;

  @Test
  void aReadThatFailedForABadRowLosesNoGoodOne() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "time,n\n2024-01-01,1\n");
    try (FileStream stream = FileStream.of(file)) {
      assertThat(stream.readTimetable().column("n").toList()).containsExactly(1L);

      Files.writeString(file, "2024-01-02,2\n2024-01-0x,3\n", APPEND);
      assertThatThrownBy(stream::readTimetable).hasMessageContaining("line 4");
      assertThatThrownBy(stream::readTimetable).hasMessageContaining("line 4");

      Files.writeString(file, Files.readString(file).replace('x', '3'));
      assertThat(stream.readTimetable().column("n").toList()).containsExactly(2L, 3L);
    }
  }
}
