package dev.tidetable.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.FlinkCluster;
import dev.tidetable.testing.Processes;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code mvn package} makes, used away from this checkout. */
class DistributionIT {
  private static final String DOUBLED =
      """
      import dev.tidetable.function.StatelessFunction;
      import dev.tidetable.table.Timetable;
      import dev.tidetable.table.Window;

      public record Doubled(String column) implements StatelessFunction {
        public Timetable apply(Window window) {
          return window.withOnly("twice", window.doubles(column).map(x -> 2 * x));
        }
      }
      """;

  @TempDir Path dir;

  @Test
  void theJobJarHasWhatAClusterLacksAndNoMore() throws IOException {
    try (ZipFile jar = new ZipFile(FlinkCluster.JOB_JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).toList())
          .contains(
              "dev/tidetable/internal/cli/Main.class",
              "org/apache/flink/connector/kafka/source/KafkaSource.class",
              "org/apache/kafka/clients/producer/KafkaProducer.class",
              "com/fasterxml/jackson/core/JsonParser.class",
              "picocli/CommandLine.class")
          .noneMatch(
              name -> name.matches("(scala|kafka/server|org/slf4j|org/jfree|org/apache/batik)/.*"))
          .noneMatch(name -> name.matches("org/apache/(flink/(api|runtime)|logging)/.*"));
    }
  }

  @Test
  @Tag("slow")
  void theArchiveRunsWhereItIsUnpacked() throws IOException {
    Path home = Files.createDirectory(dir.resolve("un packed"));
    try (DirectoryStream<Path> archives = Files.newDirectoryStream(Path.of("target"), "*.tar.gz")) {
      String archive = archives.iterator().next().toAbsolutePath().toString();
      run("tar", "-xzf", archive, "--strip-components=1", "-C", home.toString());
    }
    runsTheDemoAndAUsersFunction(home);
    run(home.resolve("bin/tidetable").toString(), "package", "Doubled.java", "-o", "doubled.jar");
    assertThat(dir.resolve("doubled.jar")).isNotEmptyFile();
    startsFromAClassDataArchiveTheSecondTime(home);
  }

  private void startsFromAClassDataArchiveTheSecondTime(Path home) {
    Processes.Launch preview =
        Processes.command(List.of(home.resolve("bin/tidetable").toString(), "preview", "in.csv"))
            .in(dir);
    Processes.Finished first = preview.run().succeeded();
    Await.until(
        () ->
            Files.exists(home.resolve("lib/files.stamp"))
                && !Files.exists(home.resolve("lib/classes.tmp")),
        "the class-data archive");
    assertThat(home.resolve("lib/files.jsa")).isNotEmptyFile();
    assertThat(preview.run()).isEqualTo(first);
  }

  @Test
  @Tag("slow")
  void aFreshCloneBuildsItself() throws IOException {
    run("git", "clone", "--quiet", "file://" + Path.of("").toAbsolutePath(), "a clone");
    runsTheDemoAndAUsersFunction(dir.resolve("a clone"));
  }

  private void runsTheDemoAndAUsersFunction(Path home) throws IOException {
    String tidetable = home.resolve("bin/tidetable").toString();
    assertThat(run(tidetable, "demo").lines())
        .hasSize(4)
        .endsWith("Cumulative sum computed successfully: 837722.");
    Files.writeString(dir.resolve("Doubled.java"), DOUBLED);
    Files.writeString(dir.resolve("in.csv"), "time,x\n2024-01-01T00:00:00Z,1.25\n");
    assertThat(run(tidetable, "run", "Doubled.java", "column=x", "--in", "in.csv").lines())
        .containsExactly("timestamp,twice", "2024-01-01T00:00:00Z,2.5");
  }

  private String run(String... command) {
    return Processes.command(List.of(command))
        .in(dir)
        // No class-data archive is then being written while the folder is deleted.
        .env("TIDETABLE_JAVA_OPTS", "-Xshare:off")
        .run(Duration.ofMinutes(10))
        .succeeded()
        .stdout();
  }
}
