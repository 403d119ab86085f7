package dev.tidetable.internal.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.jar.JarFile;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserFunctionsTest {
  private static final String SOURCE =
      """
      import dev.tidetable.function.*;
      import dev.tidetable.table.*;

      record %s(long n) implements StatelessFunction {
        public Timetable apply(Window window) {
          return window.with("y", LongColumn.of(%s));
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void compilesAFileOnceAndAgainWhenItChanges() throws IOException {
    Path file = write("Plus.java", SOURCE.formatted("Plus", "n + 1"));
    assertThat(result(List.of(), file.toString())).isEqualTo(11);
    Path jar = jarOf(file);
    Object identity = Files.getAttribute(jar, "fileKey");
    assertThat(Files.getAttribute(jarOf(file), "fileKey")).isEqualTo(identity);

    write("Plus.java", SOURCE.formatted("Plus", "n + 2"));
    assertThat(result(List.of(), file.toString())).isEqualTo(12);
  }

  @Test
  void theCacheIsPrivateAndDropsWhatIsLongUnused() throws IOException {
    Path old = write("cache/old.jar", "");
    Files.setLastModifiedTime(old, FileTime.from(Instant.EPOCH));
    Path jar = jarOf(write("Plus.java", SOURCE.formatted("Plus", "n")));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(jar.getParent())))
        .isEqualTo("rwx------");
    assertThat(old).doesNotExist();
  }

  @Test
  void aFileMayHaveAPackageAndAnotherNameThanItsFunction() throws IOException {
    Path file = write("draft.java", "package org.plant;\n" + SOURCE.formatted("Twice", "2 * n"));
    assertThat(result(List.of(), file.toString())).isEqualTo(20);
  }

  @Test
  void aCompileErrorShowsTheFileAndLine() throws IOException {
    Path file = write("Bad.java", SOURCE.formatted("Bad", "m"));
    assertThatThrownBy(() -> jarOf(file))
        .hasMessageStartingWith(file + ":6: cannot find symbol")
        .hasMessageContaining("LongColumn.of(m)");
    assertThat(folder.resolve("cache")).isEmptyDirectory();
  }

  @Test
  void aFileIsOfTheJavaThatAClusterRuns() throws IOException {
    Path file = write("New.java", SOURCE.formatted("New", "java.util.List.of(n, 2 * n).getLast()"));
    assertThat(result(List.of(), file.toString())).isEqualTo(20);

    Path newer = write("Newer.java", "import module java.base;\n" + SOURCE.formatted("Newer", "n"));
    assertThatThrownBy(() -> jarOf(newer))
        .hasMessageStartingWith(newer + ":1: ")
        .hasMessageContaining("21");
  }

  @Test
  void aMissingImportPointsToTheClasspath() throws IOException {
    Path file = write("Lacks.java", "import org.plant.Units;\n" + SOURCE.formatted("Lacks", "n"));
    assertThatThrownBy(() -> jarOf(file)).hasMessageContaining("--classpath");
  }

  @Test
  void aFileWithNoFunctionIsRefused() throws IOException {
    Path file = write("Plain.java", "class Plain {}");
    assertThatThrownBy(() -> jarOf(file))
        .hasMessageContaining("needs a record Plain that implements");
  }

  @Test
  void twoFilesCannotDefineOneClass() throws IOException {
    Path first = write("a/Step.java", SOURCE.formatted("Step", "1"));
    Path second = write("b/Step.java", SOURCE.formatted("Step", "2"));
    try (FunctionLoader loader = loader(List.of())) {
      assertThatThrownBy(() -> loader.classes(List.of(first.toString(), second.toString())))
          .hasMessageContaining("both define Step");
    }
  }

  @Test
  void aChangedConstantOnTheClasspathIsCompiledIn() throws IOException {
    Path file = write("Scaled.java", SOURCE.formatted("Scaled", "n * Units.SCALE"));
    Path classes = compile("Units.java", "class Units { static final int SCALE = 3; }");
    assertThat(result(List.of(classes), file.toString())).isEqualTo(30);
    compile("Units.java", "class Units { static final int SCALE = 4; }");
    assertThat(result(List.of(classes), file.toString())).isEqualTo(40);
  }

  @Test
  void aClassIsFoundInAFolderAndInTheJarsMadeOfIt() throws IOException {
    Path classes = compile("Neg.java", "package org.plant;\n" + SOURCE.formatted("Neg", "-n"));
    assertThat(result(List.of(classes), "org.plant.Neg")).isEqualTo(-10);
    try (FunctionLoader loader = loader(List.of(classes))) {
      assertThat(loader.jars()).singleElement().matches(Files::isRegularFile);
      assertThat(result(List.of(loader.jars().get(0).resolveSibling("*")), "org.plant.Neg"))
          .isEqualTo(-10);
    }
  }

  @Test
  void aWrongClasspathIsRefused() throws IOException {
    Path text = write("notes.jar", "not a jar");
    assertThatThrownBy(() -> loader(List.of(text)))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("neither a jar nor a folder");
    assertThatThrownBy(() -> loader(List.of(folder.resolve("absent"))))
        .hasMessageContaining("does not exist");
  }

  @Test
  void aPackagedFunctionAnswersToItsFileAndClassNames() throws IOException {
    Path classes =
        compile(
            "Units.java", "package org.plant; class Units { static long scale() { return 3; } }");
    write("classes/META-INF/services/Service", "theirs");
    write("classes/META-INF/SIGNED.SF", "");
    Path file =
        write(
            "Scaled.java",
            "package org.plant;\n" + SOURCE.formatted("Scaled", "n * Units.scale()"));
    Path base = folder.resolve("base.jar");
    JarWriter.write(base, jar -> jar.add("META-INF/services/Service", "ours".getBytes(UTF_8)));
    Path output = folder.resolve("job.jar");
    try (FunctionLoader loader = loader(List.of(classes))) {
      new JobJar(base).write(loader, List.of(file.toString()), output);
      assertThatThrownBy(() -> new JobJar(base).write(loader, List.of(file.toString()), base))
          .hasMessageContaining("name another output");
    }
    Files.delete(file);

    try (JarFile jar = new JarFile(output.toFile())) {
      assertThat(jar.getEntry("META-INF/SIGNED.SF")).isNull();
      assertThat(jar.getInputStream(jar.getEntry("META-INF/services/Service")))
          .asString(UTF_8)
          .isEqualToNormalizingWhitespace("ours theirs");
    }
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (var inJar = new URLClassLoader(new URL[] {output.toUri().toURL()}, usual)) {
      thread.setContextClassLoader(inJar);
      for (String name : List.of("Scaled", "org.plant.Scaled", "Scaled.java", file.toString())) {
        assertThat(result(List.of(), name)).isEqualTo(30);
      }
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private FunctionLoader loader(List<Path> classpath) {
    return new FunctionLoader(classpath, new JarCache(folder.resolve("cache")));
  }

  private long result(List<Path> classpath, String name) {
    try (FunctionLoader loader = loader(classpath)) {
      var function = (StatelessFunction) loader.load(List.of(name, "n=10")).get(0);
      return function
          .apply(Window.of(Timetable.builder().times(Instant.EPOCH).build()))
          .longs("y")
          .getLong(0);
    }
  }

  private Path jarOf(Path file) {
    try (FunctionLoader loader = loader(List.of())) {
      loader.classes(List.of(file.toString()));
      return loader.jars().get(0);
    }
  }

  private Path compile(String name, String text) throws IOException {
    Path classes = folder.resolve("classes");
    String own = SourceCompiler.locationOf(Window.class).toString();
    String source = write("src/" + name, text).toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-cp", own, "-d", classes.toString(), source))
        .isZero();
    return classes;
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
