package dev.tidetable.bench;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives each Java peer what bin/tidetable gives itself: a class-data archive, made from its first
 * run.
 */
final class ClassArchives {
  private static final Path FOLDER = Path.of("target", "bench", "archives").toAbsolutePath();
  private static final String LIST = ".list";

  private ClassArchives() {}

  /** The JVM option that uses a peer's archive, or records the classes for it. */
  static String option(Class<?> main) {
    Path archive = FOLDER.resolve(main.getSimpleName() + ".jsa");
    return Files.exists(archive)
        ? "-XX:SharedArchiveFile=" + archive
        : "-XX:DumpLoadedClassList=" + FOLDER.resolve(main.getSimpleName() + LIST);
  }

  /**
   * Makes the archives that are due and waits for Tidetable's, so that neither disturbs the next
   * run.
   */
  static void finish() throws IOException {
    List<Path> lists;
    try (Stream<Path> files = Files.list(FOLDER)) {
      lists = files.filter(file -> file.toString().endsWith(LIST)).toList();
    }
    for (Path list : lists) {
      // Flink loads some classes from a temporary jar, which is gone by now.
      Files.write(
          list,
          Files.readAllLines(list).stream().filter(line -> !line.contains(" source: ")).toList());
      String archive = list.toString().replace(LIST, ".jsa");
      Processes.command(
              Commands.concat(
                  Commands.jvm(),
                  List.of(
                      "-Xshare:dump",
                      "-XX:SharedClassListFile=" + list,
                      "-XX:SharedArchiveFile=" + archive)))
          .run(Meter.LIMIT)
          .succeeded();
      Files.delete(list);
    }
    Await.until(
        () -> !Files.exists(Path.of("target", "lib", "classes.tmp")),
        "Tidetable's class-data archive");
  }
}
