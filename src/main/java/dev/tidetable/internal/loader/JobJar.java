package dev.tidetable.internal.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes a jar for {@code flink run}: Tidetable's job jar, with users' functions added. */
public final class JobJar {
  private static final String NAME = "tidetable-job.jar";

  private final Path base;

  JobJar(Path base) {
    this.base = base;
  }

  /** Starts from the job jar of this checkout or installation. */
  public static JobJar installed() {
    // The code is in target/classes, in target/lib, or in an installation's lib.
    Path code = SourceCompiler.locationOf(JobJar.class);
    Path beside = code.resolveSibling(NAME);
    Path above = code.resolveSibling("..").resolve(NAME).normalize();
    for (Path candidate : List.of(beside, above)) {
      if (Files.isRegularFile(candidate)) {
        return new JobJar(candidate);
      }
    }
    throw new TidetableException(
        "found no " + above + "; build it with \"mvn package\", or unpack the archive again");
  }

  /**
   * Writes a jar with these functions and the loader's classpath. Inside it, a function answers to
   * its source file's name and to its class's, with or without the package.
   *
   * @param functions source files or class names
   * @return the functions' short names
   */
  public List<String> write(FunctionLoader loader, List<String> functions, Path output) {
    List<Class<?>> types = loader.classes(functions);
    Map<String, Class<?>> index = new LinkedHashMap<>();
    for (int i = 0; i < types.size(); i++) {
      Class<?> type = types.get(i);
      for (String name : List.of(UserClasses.shortName(functions.get(i)), type.getSimpleName())) {
        Class<?> other = index.put(name, type);
        if (other != null && other != type) {
          throw new UsageException("two functions are named " + name + "; rename one");
        }
      }
    }
    List<Path> parts = new ArrayList<>(List.of(base));
    parts.addAll(loader.jars());
    try {
      checkOutput(parts, output);
      JarWriter.write(
          output,
          jar -> {
            for (Path part : parts) {
              jar.addJar(part);
            }
            for (Map.Entry<String, Class<?>> entry : index.entrySet()) {
              jar.add(
                  UserClasses.INDEX + entry.getKey(), entry.getValue().getName().getBytes(UTF_8));
            }
          });
    } catch (IOException e) {
      throw new TidetableException("cannot write " + output + ": " + IoErrors.reason(e), e);
    }
    return types.stream().map(Class::getSimpleName).toList();
  }

  private static void checkOutput(List<Path> parts, Path output) throws IOException {
    if (!output.toString().endsWith(".jar")) {
      throw new UsageException("the output " + output + " has to end in .jar");
    }
    for (Path part : parts) {
      if (Files.exists(output) && Files.isSameFile(part, output)) {
        throw new UsageException(output + " is one of the jars that go in; name another output");
      }
    }
  }
}
