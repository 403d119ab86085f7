package dev.tidetable.internal.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles one source file into a cached jar. */
final class SourceCompiler {
  // For the newest Java that Flink supports, so that a function runs unchanged on a cluster.
  private static final List<String> OPTIONS = List.of("--release", "21", "-g", "-proc:none");
  private static final int MOST_ERRORS = 5;

  private final Path file;
  private final String text;
  private final List<Path> classpath = new ArrayList<>();

  private SourceCompiler(Path file, List<Path> libraries) throws IOException {
    this.file = file;
    text = new String(Files.readAllBytes(file), UTF_8);
    classpath.add(locationOf(StreamFunction.class));
    classpath.add(locationOf(Nullable.class));
    classpath.addAll(libraries);
  }

  static Path compile(Path file, List<Path> libraries, JarCache cache) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new UsageException("no such file: " + file);
    }
    SourceCompiler source = new SourceCompiler(file, libraries);
    return cache.get(file.getFileName() + "\0" + source.text, source.classpath, source::compileTo);
  }

  /** The jar or folder that a class came from. */
  static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private void compileTo(JarWriter jar) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new TidetableException(
          "cannot compile "
              + file
              + ": the Java in "
              + System.getProperty("java.home")
              + " has no compiler; set JAVA_HOME to a JDK, or name a compiled class with"
              + " --classpath");
    }
    // The text that was hashed is the text that is compiled, even if the file is saved meanwhile.
    JavaFileObject source =
        new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
          }
        };
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    StandardJavaFileManager standard = compiler.getStandardFileManager(found, Locale.ROOT, UTF_8);
    try (ClassesInMemory files = new ClassesInMemory(standard)) {
      standard.setLocationFromPaths(StandardLocation.CLASS_PATH, classpath);
      standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
      if (!compiler
          .getTask(Writer.nullWriter(), files, found, OPTIONS, null, List.of(source))
          .call()) {
        throw new TidetableException(describe(found.getDiagnostics()));
      }
      for (var compiled : files.classes.entrySet()) {
        jar.add(compiled.getKey(), compiled.getValue().toByteArray());
      }
    }
  }

  private String describe(List<Diagnostic<? extends JavaFileObject>> diagnostics) {
    var errors = diagnostics.stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR).toList();
    List<String> lines = text.lines().toList();
    List<String> shown = new ArrayList<>();
    for (var error : errors.subList(0, Math.min(errors.size(), MOST_ERRORS))) {
      int line = (int) error.getLineNumber();
      shown.add(file + (line > 0 ? ":" + line : "") + ": " + error.getMessage(Locale.ROOT));
      if (line > 0 && line <= lines.size()) {
        shown.add("    " + lines.get(line - 1).strip());
      }
    }
    if (errors.size() > MOST_ERRORS) {
      shown.add("and " + (errors.size() - MOST_ERRORS) + " more errors");
    }
    if (errors.stream().anyMatch(error -> "compiler.err.doesnt.exist".equals(error.getCode()))) {
      shown.add("Give the jars or folders that it imports from with --classpath");
    }
    return String.join("\n", shown);
  }

  private static final class ClassesInMemory
      extends ForwardingJavaFileManager<StandardJavaFileManager> {
    final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

    ClassesInMemory(StandardJavaFileManager standard) {
      super(standard);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("memory:/compiled"), kind) {
        @Override
        public OutputStream openOutputStream() {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          classes.put(className.replace('.', '/') + kind.extension, bytes);
          return bytes;
        }
      };
    }
  }
}
