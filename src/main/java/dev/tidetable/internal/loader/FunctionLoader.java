package dev.tidetable.internal.loader;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Turns the words of a command into functions. They work until this loader is closed. */
public final class FunctionLoader implements AutoCloseable {
  private static final String THEN = "then";

  private final JarCache cache;
  private final ClassLoader parent = Thread.currentThread().getContextClassLoader();
  private final List<Path> classpath = new ArrayList<>();
  private final Map<String, Path> compiled = new LinkedHashMap<>();
  private final List<URLClassLoader> opened = new ArrayList<>();

  /** An entry of the classpath is a jar, a folder of classes, or {@code FOLDER/*} for its jars. */
  public FunctionLoader(List<Path> classpath) {
    this(classpath, JarCache.ofUser());
  }

  FunctionLoader(List<Path> classpath, JarCache cache) {
    this.cache = cache;
    for (Path entry : classpath) {
      try {
        addToClasspath(entry.toAbsolutePath().normalize());
      } catch (ZipException e) {
        throw new UsageException("--classpath " + entry + " is neither a jar nor a folder");
      } catch (IOException e) {
        throw new UsageException("--classpath " + entry + " does not exist or cannot be read");
      }
    }
  }

  /** The functions of {@code FUNCTION name=value ... then FUNCTION ...}, in order. */
  public List<StreamFunction<?>> load(List<String> words) {
    List<List<String>> steps = steps(words);
    List<Class<?>> types = classes(steps.stream().map(step -> step.get(0)).toList());
    List<StreamFunction<?>> functions = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      List<String> step = steps.get(i);
      String name = UserClasses.shortName(step.get(0));
      try {
        functions.add(Binder.bind(name, types.get(i), step.subList(1, step.size())));
      } catch (LinkageError e) {
        Throwable cause = e.getCause() == null ? e : e.getCause();
        throw new TidetableException("cannot load " + name + ": " + cause, e);
      }
    }
    return functions;
  }

  /** Jars with everything that was compiled, then everything on the classpath. */
  public List<Path> jars() {
    List<Path> jars = new ArrayList<>(compiled.values());
    for (Path entry : classpath) {
      try {
        jars.add(
            Files.isDirectory(entry)
                ? cache.get("folder " + entry, List.of(entry), jar -> jar.addFolder(entry))
                : entry);
      } catch (IOException e) {
        throw new TidetableException("cannot pack " + entry + " into a jar: " + e, e);
      }
    }
    return jars.stream().distinct().toList();
  }

  @Override
  public void close() {
    try {
      for (URLClassLoader loader : opened) {
        loader.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The class of each function. Those of the user share one class loader, as they do on Flink. */
  List<Class<?>> classes(List<String> names) {
    try {
      for (String name : names) {
        if (UserClasses.isSource(name) && UserClasses.packaged(name, parent) == null) {
          compiled.put(name, SourceCompiler.compile(Path.of(name), classpath, cache));
        }
      }
      refuseClashes();
      ClassLoader loader = compiled.isEmpty() && classpath.isEmpty() ? parent : open();
      List<Class<?>> types = new ArrayList<>();
      for (String name : names) {
        Path jar = compiled.get(name);
        Class<?> builtin = Builtins.BY_NAME.get(name);
        if (jar != null) {
          types.add(UserClasses.inSource(name, jar, loader));
        } else {
          types.add(builtin == null ? UserClasses.named(name, loader) : builtin);
        }
      }
      return types;
    } catch (IOException e) {
      throw new TidetableException("cannot load " + String.join(", ", names) + ": " + e, e);
    }
  }

  private void addToClasspath(Path entry) throws IOException {
    if (entry.endsWith("*")) {
      try (Stream<Path> files = Files.list(entry.getParent())) {
        files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(classpath::add);
      }
      return;
    }
    if (!Files.isDirectory(entry)) {
      // A class loader would skip a broken jar without a word.
      new ZipFile(entry.toFile()).close();
    }
    classpath.add(entry);
  }

  private void refuseClashes() throws IOException {
    Map<String, String> sourceOfClass = new HashMap<>();
    for (Map.Entry<String, Path> source : compiled.entrySet()) {
      for (String type : UserClasses.namesIn(source.getValue())) {
        String other = sourceOfClass.put(type, source.getKey());
        if (other != null && !source.getValue().equals(compiled.get(other))) {
          throw new UsageException(
              other + " and " + source.getKey() + " both define " + type + "; rename one");
        }
      }
    }
  }

  private ClassLoader open() throws IOException {
    List<Path> paths = new ArrayList<>(compiled.values());
    paths.addAll(classpath);
    URL[] urls = new URL[paths.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = paths.get(i).toUri().toURL();
    }
    URLClassLoader loader = new URLClassLoader(urls, parent);
    opened.add(loader);
    return loader;
  }

  private static List<List<String>> steps(List<String> words) {
    List<List<String>> steps = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= words.size(); end++) {
      if (end == words.size() || words.get(end).equals(THEN)) {
        if (end == start || isParameter(words.get(start))) {
          throw new UsageException(
              (start == 0 ? "name a function first" : "name a function after \"then\"")
                  + ", as in: cumsum column=R");
        }
        steps.add(words.subList(start, end));
        start = end + 1;
      }
    }
    return steps;
  }

  private static boolean isParameter(String word) {
    return word.contains("=") && !UserClasses.isSource(word);
  }
}
