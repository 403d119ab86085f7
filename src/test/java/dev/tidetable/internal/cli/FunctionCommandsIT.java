package dev.tidetable.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.FlinkCluster;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands functions, plot and package, and a user's source file, as real processes. */
class FunctionCommandsIT {
  private static final String ROWS =
      """
      timestamp,site,temp
      2024-01-01T00:00:00Z,oslo,4.5
      2024-01-01T01:00:00Z,lima,21.0
      2024-01-01T02:00:00Z,oslo,3.0
      2024-01-01T03:00:00Z,lima,25.0
      """;
  private static final String TALLY =
      """
      package org.plant;

      import dev.tidetable.function.*;
      import dev.tidetable.table.*;

      public record Tally(String column, @Parameter(value = "the highest safe value", orElse = "20") double limit)
          implements StreamFunction<Tally.Seen> {
        record Seen(long above) {}

        public Seen init() {
          return new Seen(0);
        }

        public Result<Seen> apply(Window window, Seen seen) {
          long[] flags = window.doubles(column).stream().mapToLong(value -> value > limit ? 1 : 0).toArray();
          LongColumn above = LongColumn.of(flags).cumsum(seen.above());
          return Result.of(window.withOnly("above", above), new Seen(above.lastOr(seen.above())));
        }
      }
      """;
  private static final String[] TALLIES = {
    "{\"above\":0}", "{\"above\":1}", "{\"above\":1}", "{\"above\":2}"
  };

  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.writeString(folder.resolve("rows.csv"), ROWS);
    Files.writeString(folder.resolve("Tally.java"), TALLY);
  }

  @Test
  void listsAndExplainsFunctions() {
    assertThat(ok("functions").stdout())
        .contains(
            "lowpass column= cutoff= rate= [order=] [start=] [keep=] [as=]",
            "tidetable run stats column=");
    assertThat(ok("functions Tally.java").stdout())
        .containsPattern("limit +default 20 +the highest safe value");
    Finished misspelt = cli("functions movmeen").run();
    assertThat(misspelt.status()).isEqualTo(2);
    assertThat(misspelt.stderr()).contains("did you mean \"movmean\"");
  }

  @Test
  void aSourceFileNeedsACompilerOnlyOnce() {
    Processes.Launch noCompiler =
        cli("run Tally.java column=temp then filter where=above>1 --in rows.csv")
            .jvmOptions("--limit-modules=java.se,jdk.unsupported,jdk.management");
    Finished refused = noCompiler.run();
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.stderr()).contains("has no compiler");
    ok("functions Tally.java");
    assertThat(noCompiler.run().succeeded().stdout())
        .isEqualTo("timestamp,above\n2024-01-01T03:00:00Z,2\n");
  }

  @Test
  void aSourceFileRunsBetweenTopics() {
    ok("run Tally.java " + betweenTopics() + " --until end");
    assertThat(results()).containsExactly(TALLIES);
  }

  @Test
  @Tag("slow")
  void aPackagedFunctionRunsOnACluster() throws IOException {
    ok("package Tally.java -o tally.jar");
    try (FlinkCluster cluster = FlinkCluster.start(folder.resolve("cluster"))) {
      String arguments = betweenTopics() + " --state " + folder.resolve("state").toUri();
      String unpackaged =
          "run " + FlinkCluster.JOB_JAR + " run " + folder.resolve("Tally.java") + " " + arguments;
      assertThat(
              cluster
                  .flink(unpackaged.split(" "))
                  .env("XDG_CACHE_HOME", folder.toString())
                  .run()
                  .stderr())
          .contains("tidetable package");
      Files.delete(folder.resolve("Tally.java"));
      cluster.run((folder.resolve("tally.jar") + " run Tally.java " + arguments).split(" "));
      assertThat(results()).containsExactly(TALLIES);
    }
  }

  @Test
  void aPackagedJarRunsWithoutTheSource() throws IOException {
    ok("package Tally.java -o tally.jar");
    Files.delete(folder.resolve("Tally.java"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command = List.of(java, "-jar", "tally.jar", "functions", "Tally");
    assertThat(Processes.command(command).in(folder).run().succeeded().stdout())
        .startsWith("Tally column= [limit=]");
  }

  @Test
  void plotsAFileOrStandardInput() throws IOException {
    ok("plot rows.csv -o sites.svg --columns temp --group-by site --zone Asia/Tokyo");
    assertThat(folder.resolve("sites.svg"))
        .content()
        .contains(">rows.csv<", ">site=oslo<", ">site=lima<", ">10:00<");
    cli("plot - -o temp.png").stdin(ROWS).run().succeeded();
    assertThat(ImageIO.read(folder.resolve("temp.png").toFile()).getWidth()).isEqualTo(1200);
  }

  @Test
  void aPlotThatFailsWritesNothing() throws IOException {
    Finished misspelt = cli("plot rows.csv -o temp.png --columns tmep").run();
    assertThat(misspelt.status()).isNotZero();
    assertThat(misspelt.stderr()).contains("did you mean \"temp\"");
    assertThat(cli("plot rows.csv -o temp.gif").run().status()).isEqualTo(2);
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrder("rows.csv", "Tally.java");
    }
  }

  /** Fills the input topic, and gives the arguments of a run from it. */
  private String betweenTopics() {
    TestBroker broker = TestBroker.shared();
    ok("write rows.csv " + broker.uri(topic("in")));
    return "column=temp --rows 2 --in "
        + broker.uri(topic("in"))
        + " --out "
        + broker.uri(topic("out"));
  }

  private Stream<String> results() {
    return TestBroker.shared().awaitCommitted(topic("out"), TALLIES.length).stream()
        .map(record -> KafkaFixture.text(record.value()));
  }

  private String topic(String name) {
    return folder.getFileName() + "-" + name;
  }

  private Finished ok(String words) {
    return cli(words).run().succeeded();
  }

  private Processes.Launch cli(String words) {
    return Processes.cli(words.split(" "))
        .in(folder)
        .env("XDG_CACHE_HOME", folder.resolve("cache").toString());
  }
}
