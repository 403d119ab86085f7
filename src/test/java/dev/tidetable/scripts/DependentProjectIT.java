package dev.tidetable.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.DocumentedJava;
import dev.tidetable.testing.DocumentedJava.Listing;
import dev.tidetable.testing.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's Maven project, made of the manual's listings, on the jar that the build installs. */
@Tag("slow")
class DependentProjectIT {
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>org.example</groupId>
        <artifactId>peaks</artifactId>
        <version>1</version>
        <properties>
          <maven.compiler.release>17</maven.compiler.release>
          <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        </properties>
        <dependencies>
          %s
          <dependency>
            <groupId>org.junit.jupiter</groupId>
            <artifactId>junit-jupiter</artifactId>
            <version>5.14.5</version>
            <scope>test</scope>
          </dependency>
        </dependencies>
        <build>
          <plugins>
            <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
            <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
            <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
            <plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version></plugin>
          </plugins>
        </build>
      </project>
      """;

  @TempDir Path dir;

  @Test
  void unitTestsItsFunctionAndRunsTheRecamanProgram() throws IOException {
    Path library = Path.of("docs/library.md");
    String dependency = find("(?s)```xml\n(.*?)```", Files.readString(library));
    Path project = Files.createDirectory(dir.resolve("project"));
    Files.writeString(project.resolve("pom.xml"), POM.formatted(dependency));
    for (Listing listing : DocumentedJava.of(Path.of("docs/writing-functions.md"))) {
      listing.saveIn(
          project.resolve(listing.name().endsWith("Test") ? "src/test/java" : "src/main/java"));
    }
    DocumentedJava.of(library).forEach(listing -> listing.saveIn(project.resolve("src/main/java")));

    String jar = "target/tidetable-" + find("<version>(.*)</version>", dependency) + ".jar";
    maven(
        project,
        "org.apache.maven.plugins:maven-install-plugin:3.1.4:install-file",
        "-Dfile=" + Path.of(jar).toAbsolutePath(),
        "-DpomFile=" + Path.of("pom.xml").toAbsolutePath());
    assertThat(maven(project, "test", "dependency:build-classpath", "-Dmdep.outputFile=libraries"))
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");

    String libraries = Files.readString(project.resolve("libraries"));
    assertThat(libraries).contains(dir.toString()).doesNotContain("kafka_2.13", "picocli", "jfree");
    Processes.Launch program =
        Processes.plainJava(
                "target/classes" + File.pathSeparator + libraries, "RecamanSum", List.of())
            .in(project);
    for (int time = 0; time < 2; time++) {
      assertThat(program.run().succeeded().stdout().lines()).containsExactly("true", "837722");
    }
  }

  /** It installs and downloads into a scratch repository. Maven 3.9 also reads the usual one. */
  private String maven(Path project, String... args) {
    List<String> command =
        new ArrayList<>(List.of("mvn", "--batch-mode", "--no-transfer-progress"));
    command.add("-Dmaven.repo.local=" + dir.resolve("repository"));
    command.add(
        "-Dmaven.repo.local.tail=" + Path.of(System.getProperty("user.home"), ".m2", "repository"));
    command.addAll(List.of(args));
    return Processes.command(command).in(project).run(Duration.ofMinutes(10)).succeeded().stdout();
  }

  private static String find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1);
  }
}
