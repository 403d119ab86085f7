package dev.tidetable;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "dev.tidetable.";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tidetable");

  /** What any part may use. These come in order too, so there is no cycle. */
  private static final List<String> BASE =
      List.of("text", "sort", "table", "options", "io", "rows", "progress", "spi");

  /** Each part with the others that it may use. A part names only earlier ones. */
  private static final Map<String, List<String>> ARROWS = new LinkedHashMap<>();

  static {
    BASE.forEach(name -> ARROWS.put(name, List.copyOf(ARROWS.keySet())));
    part("function");
    part("chain", "function");
    part("plan", "function", "chain");
    part("engine", "function", "chain", "plan");
    part("format");
    part("connector", "format");
    part("expression");
    part("builtin", "function", "expression", "format", "connector");
    part("loader", "function", "chain", "chain", "builtin", "connector");
    part("resume", "chain", "plan", "format", "connector");
    part("runtime", "engine", "plan");
    part("runtime.local", "function", "chain", "plan", "engine", "format", "runtime");
    part(
        "runtime.flink",
        "function",
        "chain",
        "plan",
        "engine",
        "format",
        "connector",
        "resume",
        "runtime");
    part("stream", "plan", "format", "connector", "runtime.local");
    part("flink", "function", "chain", "plan", "engine", "runtime.flink");
    part(
        "processor",
        "function",
        "chain",
        "plan",
        "engine",
        "connector",
        "resume",
        "runtime",
        "runtime.local",
        "runtime.flink",
        "stream");
    part("plot");
    part("broker");
    part("cli", ARROWS.keySet().toArray(new String[0]));
  }

  private static void part(String name, String... uses) {
    assertThat(ARROWS.keySet()).containsAll(List.of(uses));
    ARROWS.put(name, Stream.concat(BASE.stream(), Stream.of(uses)).toList());
  }

  private static String partOf(JavaClass type) {
    return type.getPackageName()
        .substring(ROOT.length())
        .replaceFirst("^internal\\.", "")
        .replaceFirst("^(runtime\\.\\w+|\\w+).*", "$1");
  }

  @Test
  void eachPartUsesOnlyThoseItMay() {
    List<String> violations = new ArrayList<>();
    for (JavaClass type : CLASSES) {
      String from = partOf(type);
      assertThat(ARROWS).containsKey(from);
      type.getDirectDependenciesFromSelf().stream()
          .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
          .filter(use -> !partOf(use.getTargetClass()).equals(from))
          .filter(use -> !ARROWS.get(from).contains(partOf(use.getTargetClass())))
          .forEach(use -> violations.add(use.getDescription()));
    }
    assertThat(violations).isEmpty();
  }

  @Test
  void onlyTheJobAndItsStateFolderKnowFlink() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            ROOT + "flink..",
            ROOT + "internal.flink..",
            ROOT + "internal.runtime.flink..",
            ROOT + "internal.resume..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.flink..")
        .check(CLASSES);
  }

  @Test
  void theCoreIsPlainJava() {
    noClasses()
        .that()
        .resideInAnyPackage(
            ROOT + "table..",
            ROOT + "function..",
            ROOT + "internal.progress..",
            ROOT + "internal.spi..",
            ROOT + "internal.plan..",
            ROOT + "internal.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache..", "com.fasterxml..")
        .check(CLASSES);
  }
}
