package dev.tidetable.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The script's own logic, around stand-ins for Maven and Java. DistributionIT has real ones. */
class LauncherIT {
  private static final String MAIN = "dev.tidetable.internal.cli.Main";

  @TempDir Path dir;
  private Path checkout;
  private Path script;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = Files.createDirectories(dir.toRealPath().resolve("my checkout"));
    script = Files.createDirectories(checkout.resolve("bin")).resolve("tidetable");
    Files.copy(Path.of("bin", "tidetable"), script, StandardCopyOption.COPY_ATTRIBUTES);
    Files.createDirectories(checkout.resolve("src/main"));
    Files.writeString(checkout.resolve("pom.xml"), "");
    tool("java", "echo \"pid $$\"; printf '%s\\n' \"$@\"; cat");
    tool(
        "mvn",
        "echo noise; cat; echo >>builds; sleep 0.3; mkdir -p target/lib;"
            + " touch target/lib/tidetable.jar");
  }

  private void tool(String name, String body) throws IOException {
    Path file = Files.createDirectories(dir.resolve("tools/bin")).resolve(name);
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Processes.Launch launch(Path program, String... args) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(args));
    return Processes.command(command)
        .in(dir)
        .env("JAVA_HOME", dir.resolve("tools").toString())
        .env("PATH", dir.resolve("tools/bin") + ":" + System.getenv("PATH"))
        .env("TIDETABLE_JAVA_OPTS", "-Xshare:off");
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds")).size();
  }

  @Test
  void becomesJavaWithItsArgumentsAndInputUntouched() {
    try (CliProcess process = launch(script, "two words", "*").stdin("data\n").start()) {
      assertThat(process.awaitExit()).isZero();
      assertThat(process.stdout().lines())
          .startsWith("pid " + process.pid())
          .contains("-XX:+UseParallelGC")
          .endsWith(MAIN, "two words", "*", "data");
      assertThat(process.stderr()).contains("noise").doesNotContain("data");
    }
  }

  @Test
  void buildsAgainOnlyWhenASourceIsNewer() throws IOException {
    launch(script).run().succeeded();
    assertThat(launch(script).run().succeeded().stderr()).isEmpty();
    assertThat(builds()).isEqualTo(1);
    Path source = Files.writeString(checkout.resolve("src/main/New.java"), "");
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(2)));
    launch(script).run().succeeded();
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void twoAtOnceShareOneBuild() throws IOException {
    try (CliProcess first = launch(script).start();
        CliProcess second = launch(script).start()) {
      assertThat(List.of(first.awaitExit(), second.awaitExit())).containsOnly(0);
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void takesOverFromABuildThatWasKilled() throws IOException {
    try (CliProcess gone = Processes.command(List.of("true")).start()) {
      gone.awaitExit();
      Path lock = Files.createDirectories(checkout.resolve("target")).resolve("build.lock");
      Files.createSymbolicLink(lock, Path.of(String.valueOf(gone.pid())));
    }
    launch(script).run().succeeded();
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void runsNothingAfterAFailedBuild() throws IOException {
    tool("mvn", "echo broken; exit 1");
    Processes.Finished run = launch(script).run();
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.stdout()).isEmpty();
    assertThat(run.stderr()).contains("broken", "the build failed");
    assertThat(checkout.resolve("target")).isEmptyDirectory();
  }

  @Test
  void findsAnUnpackedArchiveThroughLinks() throws IOException {
    Files.delete(checkout.resolve("pom.xml"));
    Files.createSymbolicLink(dir.resolve("near"), Path.of("my checkout", "bin", "tidetable"));
    Path far = Files.createSymbolicLink(dir.resolve("tools/far"), dir.resolve("near"));
    Processes.Finished run = launch(far).run().succeeded();
    assertThat(run.stdout()).contains(checkout.resolve("lib/tidetable.jar").toString());
    assertThat(run.stderr()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          files | run f --in a.csv --in b.csv
          topic | run f --in kafka://h:1/a --in kafka://h:1/b
          topic | run f --in kafka://h:1/a --out rejected=kafka://h:1/b --out-time kafka://h:1/c
          topic | write kafka://h:1/a kafka://h:1/b
          job   | run f -o kafka://h:1/b --in=a=kafka://h:1/a
          topic | run @job.args
          job   | run @job.args --out out=kafka://h:1/b
          files | run f --in a.csv --time @timestamp
          """)
  void takesTheClassArchiveOfItsKindOfWork(String kind, String line) throws IOException {
    Files.delete(checkout.resolve("pom.xml"));
    Files.writeString(
        dir.resolve("job.args"),
        "\uFEFF# --out kafka://h:1/old\r\nf --in \\\r\n'kafka://h:1/a'\r\n");
    Path lib = Files.createDirectories(checkout.resolve("lib"));
    Path java = dir.resolve("tools/bin/java");
    Files.createFile(lib.resolve(kind + ".jsa"));
    Path stamp = Files.writeString(lib.resolve(kind + ".stamp"), java + " " + lib + "\n");
    Files.setLastModifiedTime(stamp, Files.getLastModifiedTime(java));
    assertThat(launch(script, line.split(" ")).env("TIDETABLE_JAVA_OPTS", "").run().stdout())
        .contains("-XX:SharedArchiveFile=" + lib.resolve(kind + ".jsa"));
  }

  @Test
  void theUsersOptionsWin() {
    String options = "-Xshare:off -Xmx512m -XX:+UseG1GC";
    assertThat(launch(script).env("TIDETABLE_JAVA_OPTS", options).run().stdout().lines())
        .endsWith("-Xmx512m", "-XX:+UseG1GC", MAIN)
        .doesNotContain("-XX:+UseParallelGC");
  }

  @Test
  void namesAJavaHomeWithoutJava() {
    Processes.Finished run = launch(script).env("JAVA_HOME", checkout.toString()).run();
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.stderr()).contains("found no java in " + checkout);
  }
}
