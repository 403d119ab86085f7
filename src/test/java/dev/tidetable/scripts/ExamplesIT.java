package dev.tidetable.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each example checks its own results, and fails if they are wrong. */
@Tag("slow")
class ExamplesIT {
  @ParameterizedTest
  @CsvSource({"monitoring, 15", "market, 60", "metering, 80", "cluster, 2000"})
  void passesAndLeavesNothingBehind(String name, int rows, @TempDir Path dir) throws IOException {
    Path scratch = Files.createDirectory(dir.resolve("scratch"));
    String output =
        Processes.command(List.of(Path.of("examples", name, "run").toAbsolutePath().toString()))
            .in(dir)
            .env("TMPDIR", scratch.toString())
            .run(Duration.ofMinutes(10))
            .succeeded()
            .stdout();
    assertThat(output).contains("All " + rows + " rows agree");
    assertThat(scratch).isEmptyDirectory();
  }
}
