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
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "dev.tidetable.";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tidetable");

  /** Each part with those it may use. A part names only earlier ones, so there is no cycle. */
  private static final Map<String, List<String>> ARROWS = new LinkedHashMap<>();

  static {
    part("text");
    part("sort");
    part("table", "text", "sort");
    part("options", "table");
    part("format", "text", "sort", "table", "options");
    part("function", "table");
    part("chain", "text", "table", "format", "function");
    part("expression", "text", "table");
    part("builtin", "text", "table", "function", "expression");
    part("loader", "text", "table", "format", "function", "builtin");
    part("window", "text", "sort", "table", "options", "format", "function", "chain");
    part("kafka", "text", "sort", "table", "options", "format", "window");
    part("io", "text", "sort", "table", "options", "format", "window", "kafka");
    part(
        "stream",
        "text",
        "table",
        "options",
        "format",
        "function",
        "chain",
        "window",
        "kafka",
        "io");
    part("resume", "text", "table", "options", "format", "window", "kafka");
    part(
        "flink",
        "text",
        "table",
        "options",
        "format",
        "function",
        "chain",
        "window",
        "kafka",
        "resume");
    part(
        "driver",
        "text",
        "table",
        "options",
        "format",
        "function",
        "chain",
        "window",
        "kafka",
        "io",
        "resume",
        "flink");
    part(
        "processor",
        "text",
        "table",
        "options",
        "format",
        "function",
        "chain",
        "window",
        "kafka",
        "io",
        "stream",
        "driver");
    part("plot", "text", "table");
    part("broker", "table");
    part("cli", ARROWS.keySet().toArray(new String[0]));
  }

  private static void part(String name, String... uses) {
    assertThat(ARROWS.keySet()).containsAll(List.of(uses));
    ARROWS.put(name, List.of(uses));
  }

  private static String partOf(JavaClass type) {
    return type.getPackageName()
        .substring(ROOT.length())
        .replaceFirst("^internal\\.", "")
        .replaceFirst("\\..*", "");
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
            ROOT + "flink..", ROOT + "internal.flink..", ROOT + "internal.resume..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.flink..")
        .check(CLASSES);
  }

  @Test
  void theCoreIsPlainJava() {
    noClasses()
        .that()
        .resideInAnyPackage(ROOT + "table..", ROOT + "function..", ROOT + "internal.window..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache..", "com.fasterxml..")
        .check(CLASSES);
  }
}
