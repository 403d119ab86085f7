package dev.tidetable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a user of the library sees, as the compiler reads it from the sources. */
class PublicApiTest {
  private static final List<TypeElement> TYPES = new ArrayList<>();
  private static Elements elements;

  @BeforeAll
  static void read() throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (Stream<Path> all = Files.walk(Path.of("src/main/java"))) {
      StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
      List<Path> sources =
          all.filter(file -> file.toString().endsWith(".java"))
              .filter(file -> !file.toString().contains("internal"))
              .toList();
      List<String> options = List.of("-proc:none", "-cp", System.getProperty("java.class.path"));
      JavacTask task =
          (JavacTask)
              compiler.getTask(
                  null, files, null, options, null, files.getJavaFileObjectsFromPaths(sources));
      elements = task.getElements();
      task.analyze().forEach(PublicApiTest::collect);
    }
    assertThat(TYPES).hasSizeGreaterThan(50);
  }

  private static void collect(Element element) {
    if (element instanceof TypeElement type && isPublic(type)) {
      TYPES.add(type);
      type.getEnclosedElements().forEach(PublicApiTest::collect);
    }
  }

  private static boolean isPublic(Element element) {
    return element.getModifiers().contains(Modifier.PUBLIC);
  }

  @Test
  void everyPublicTypeHasJavadoc() {
    assertThat(TYPES).filteredOn(type -> elements.getDocComment(type) == null).isEmpty();
  }

  @Test
  void noPublicMemberNamesAnInternalType() {
    List<String> leaks = new ArrayList<>();
    for (TypeElement type : TYPES) {
      elements.getAllMembers(type).stream()
          .filter(PublicApiTest::isPublic)
          .filter(member -> member.asType().toString().contains("dev.tidetable.internal"))
          .filter(member -> !isCalledByTheEngine(member))
          .forEach(member -> leaks.add(type + ": " + member));
    }
    assertThat(leaks).isEmpty();
  }

  /** A built-in's state or partial result is its own affair: callers only pass it on. */
  private static boolean isCalledByTheEngine(Element member) {
    return elements.getPackageOf(member).toString().equals("dev.tidetable.builtin")
        && (Set.of("init", "apply", "dropsLateRow").contains(member.getSimpleName().toString())
            || isAState(member.getEnclosingElement()));
  }

  private static boolean isAState(Element type) {
    return ElementFilter.methodsIn(type.getEnclosingElement().getEnclosedElements()).stream()
        .anyMatch(method ->
            Set.of("init", "empty").contains(method.getSimpleName().toString())
                && method.getReturnType().toString().equals(type.toString()));
  }
}
