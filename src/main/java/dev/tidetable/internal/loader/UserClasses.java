package dev.tidetable.internal.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** Finds the class of a user's function. */
final class UserClasses {
  /** In a packaged jar, a file here is named for a function and holds its class's full name. */
  static final String INDEX = "META-INF/tidetable/functions/";

  private static final String SOURCE = ".java";
  private static final String CLASS = ".class";

  private UserClasses() {}

  static boolean isSource(String name) {
    return name.endsWith(SOURCE);
  }

  /** A source file's name without its folder and extension; any other name as it is. */
  static String shortName(String name) {
    if (!isSource(name)) {
      return name;
    }
    String file = String.valueOf(Path.of(name).getFileName());
    return file.substring(0, file.length() - SOURCE.length());
  }

  /** The class that was packaged under this short name or from this file, if any was. */
  static @Nullable String packaged(String name, ClassLoader loader) throws IOException {
    try (InputStream in = loader.getResourceAsStream(INDEX + shortName(name))) {
      return in == null ? null : new String(in.readAllBytes(), UTF_8);
    }
  }

  static Class<?> named(String name, ClassLoader loader) throws IOException {
    String packaged = packaged(name, loader);
    String binaryName = packaged == null ? name : packaged;
    Class<?> type = find(binaryName, loader);
    // Outer.Inner is Outer$Inner to a class loader.
    while (type == null && binaryName.contains(".")) {
      int dot = binaryName.lastIndexOf('.');
      binaryName = binaryName.substring(0, dot) + "$" + binaryName.substring(dot + 1);
      type = find(binaryName, loader);
    }
    if (type == null) {
      throw new UsageException(
          Spelling.unknown("function", name, Builtins.BY_NAME.keySet())
              + "\nFor your own, give a .java file, or a class's full name with --classpath");
    }
    if (!isFunction(type)) {
      throw new UsageException(
          name
              + " is not a function: it has to be a record or class that implements"
              + " StreamFunction");
    }
    return type;
  }

  /** The function in a compiled file: the one that the file is named for, or else the only one. */
  static Class<?> inSource(String file, Path jar, ClassLoader loader) throws IOException {
    List<Class<?>> functions = new ArrayList<>();
    for (String name : namesIn(jar)) {
      Class<?> type = find(name, loader);
      if (type != null && isFunction(type) && type.getCanonicalName() != null) {
        if (type.getSimpleName().equals(shortName(file))) {
          return type;
        }
        functions.add(type);
      }
    }
    if (functions.size() != 1) {
      throw new UsageException(
          file
              + " needs a record "
              + shortName(file)
              + " that implements StreamFunction or StatelessFunction");
    }
    return functions.get(0);
  }

  static List<String> namesIn(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return file.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(CLASS))
          .map(name -> name.substring(0, name.length() - CLASS.length()).replace('/', '.'))
          .toList();
    }
  }

  private static boolean isFunction(Class<?> type) {
    return StreamFunction.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers());
  }

  private static @Nullable Class<?> find(String name, ClassLoader loader) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    } catch (LinkageError e) {
      throw new TidetableException("cannot load " + name + ": " + e + "; check --classpath", e);
    }
  }
}
