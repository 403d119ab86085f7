package dev.tidetable.internal.cli;

import static dev.tidetable.internal.cli.InProcess.words;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arguments that name something other than one plain file. */
class FileNamesIT {
  private static final String ROWS = "timestamp,x\n2024-01-01T00:00:00Z,1\n";

  @TempDir Path dir;

  @BeforeEach
  void writeInput() throws IOException {
    Files.writeString(dir.resolve("a.csv"), ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run cumsum column=x --in a.csv -o sqlite:plant.db",
        "write a.csv jdbc:postgresql://me:secret@db/plant",
        "read a.csv --rejected s3:bucket"
      })
  void anOutputOfAnUnknownKindIsRefused(String line) {
    Finished run = Processes.cli(words(line)).in(dir).run();
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.stderr()).contains("is no kind of stream", "./").doesNotContain("secret");
    assertThat(dir.toFile().list()).containsExactly("a.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"./sqlite:plant.csv", "run10:30.csv"})
  void aFilesNameMayHaveAColon(String name) {
    Processes.cli("write", "a.csv", name).in(dir).run().succeeded();
    assertThat(dir.resolve(name)).hasContent(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"<(cat a.csv)", "--order arrival <(gzip -c a.csv)"})
  void aPipeGivesItsRows(String pipe) {
    assertThat(Processes.cli("read").in(dir).redirected(pipe).run().succeeded().stdout())
        .isEqualTo(ROWS);
  }

  @Test
  void aRunTakesFilesThatDifferInColumnsAsOneTable() throws IOException {
    Files.writeString(dir.resolve("b.csv"), "time,y,x\n2024-01-02,5,2\n");
    Files.writeString(dir.resolve("c.jsonl"), "{\"time\":\"2024-01-03\",\"x\":3}\n");
    Files.writeString(dir.resolve("d.csv"), "time,y\n2024-01-04,0.5\n");
    Finished run = Processes.cli(words("run map z=y*2 --in ?.*")).in(dir).run().succeeded();
    assertThat(run.stdout().lines().map(line -> line.substring(line.lastIndexOf(',') + 1)))
        .containsExactly("z", "", "10.0", "", "1.0");
    Finished misspelt = InProcess.run("run cumsum column=w --in %s/?.*", dir);
    assertThat(misspelt.status()).isEqualTo(1);
    assertThat(misspelt.stderr()).contains("in all the files", "no column \"w\"");
  }
}
