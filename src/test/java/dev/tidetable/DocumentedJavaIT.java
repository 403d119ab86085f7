package dev.tidetable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.processor.Pipeline;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Row;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.DocumentedJava;
import dev.tidetable.testing.DocumentedJava.Listing;
import dev.tidetable.testing.Processes;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.example.Samples;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.ReflectionSupport;

/** Compiles every Java listing of the README and the docs, and runs it. */
class DocumentedJavaIT {
  @TempDir Path dir;

  @TestFactory
  Stream<DynamicTest> everyListingRuns() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(Stream.of(Path.of("README.md")), docs.sorted())
          .filter(page -> page.toString().endsWith(".md"))
          .toList()
          .stream()
          .flatMap(this::testsOf);
    }
  }

  private Stream<DynamicTest> testsOf(Path page) {
    List<Listing> listings = DocumentedJava.of(page);
    Path classes = dir.resolve(page.getFileName().toString());
    return listings.stream()
        .map(listing ->
            DynamicTest.dynamicTest(
                page + ": " + listing.name(),
                () -> {
                  if (Files.notExists(classes)) {
                    compile(listings, Files.createDirectory(classes));
                  }
                  run(listing, classes);
                }));
  }

  private static void compile(List<Listing> listings, Path classes) {
    List<String> args = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8"));
    args.addAll(List.of("-cp", System.getProperty("java.class.path")));
    listings.forEach(listing -> args.add(listing.saveIn(classes).toString()));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler().run(null, null, errors, args.toArray(String[]::new));
    assertThat(status).as(errors::toString).isZero();
  }

  private void run(Listing listing, Path classes) throws Exception {
    if (listing.code().contains("void main(")) {
      runProgram(listing, classes);
      return;
    }
    try (var loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      Class<?> type = loader.loadClass(listing.name());
      if (StreamFunction.class.isAssignableFrom(type)) {
        runFunction(type);
      } else {
        List<Method> tests =
            Stream.of(type.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Test.class))
                .toList();
        assertThat(tests).as("a listing is a program, a function or a test").isNotEmpty();
        tests.forEach(
            test -> ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(type)));
      }
    }
  }

  private void runProgram(Listing listing, Path classes) {
    String classPath = classes + File.pathSeparator + System.getProperty("java.class.path");
    try (CliProcess program =
        Processes.plainJava(classPath, listing.name(), List.of()).in(classes).start()) {
      if (listing.code().contains("addShutdownHook")) {
        program.awaitStdout(listing.output()).sigterm().awaitExit();
      } else {
        assertThat(program.awaitExit()).as(program::stderr).isZero();
      }
      assertThat(program.stdout()).isEqualTo(listing.output());
    }
  }

  /** Its text parameters name the one column, and its numbers are 2. */
  private static void runFunction(Class<?> type) {
    Map<Class<?>, Object> samples =
        Map.of(String.class, "x", double.class, 2.0, long.class, 2L, int.class, 2);
    Object[] parameters =
        Stream.of(type.getRecordComponents())
            .map(RecordComponent::getType)
            .map(samples::get)
            .toArray();
    List<Row> results = new ArrayList<>();
    Pipeline.from(TestStream.of(Samples.numbered(0, 120).concat(Samples.numbered(300, 310))))
        .apply(
            (StreamFunction<?>)
                Await.result(() -> type.getConstructors()[0].newInstance(parameters)))
        .untilEnd()
        .forEach((key, row) -> results.add(row));
    assertThat(results).isNotEmpty();
  }
}
