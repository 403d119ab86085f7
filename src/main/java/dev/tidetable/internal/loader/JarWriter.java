package dev.tidetable.internal.loader;

import dev.tidetable.internal.connector.file.PendingFile;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a jar, whole or not at all. As on a classpath, the first entry of a name wins. */
final class JarWriter {
  /** What goes into a jar. */
  interface Content {
    void addTo(JarWriter jar) throws IOException;
  }

  private static final String SERVICES = "META-INF/services/";

  /** These describe one jar, and would be false of a merged one. */
  private static final Pattern LEFT_OUT =
      Pattern.compile("META-INF/([^/]*\\.(SF|RSA|DSA|EC)|INDEX\\.LIST)|(.*/)?module-info\\.class");

  private final ZipOutputStream out;
  private final Set<String> written = new HashSet<>();
  private final Map<String, ByteArrayOutputStream> services = new LinkedHashMap<>();

  private JarWriter(ZipOutputStream out) {
    this.out = out;
  }

  static void write(Path jar, Content content) throws IOException {
    try (PendingFile draft = new PendingFile(jar, false)) {
      try (var out = new ZipOutputStream(new BufferedOutputStream(draft.out()))) {
        out.setLevel(Deflater.BEST_SPEED);
        JarWriter writer = new JarWriter(out);
        content.addTo(writer);
        for (var service : writer.services.entrySet()) {
          writer.put(service.getKey(), service.getValue().toByteArray());
        }
      }
      draft.publish();
    }
  }

  /** The files in a folder at any depth, in a fixed order; for a file, that file. */
  static List<Path> filesUnder(Path path) throws IOException {
    try (Stream<Path> paths = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  void add(String name, byte[] bytes) throws IOException {
    if (name.startsWith(SERVICES)) {
      var providers = services.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
      providers.write(bytes);
      providers.write('\n');
    } else if (!LEFT_OUT.matcher(name).matches()) {
      put(name, bytes);
    }
  }

  void addFolder(Path folder) throws IOException {
    for (Path file : filesUnder(folder)) {
      String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
      add(name, Files.readAllBytes(file));
    }
  }

  void addJar(Path jar) throws IOException {
    try (JarFile source = new JarFile(jar.toFile(), false)) {
      for (JarEntry entry : Collections.list(source.entries())) {
        if (!entry.isDirectory()) {
          try (InputStream in = source.getInputStream(entry)) {
            add(entry.getName(), in.readAllBytes());
          }
        }
      }
    }
  }

  private void put(String name, byte[] bytes) throws IOException {
    if (written.add(name)) {
      out.putNextEntry(new ZipEntry(name));
      out.write(bytes);
      out.closeEntry();
    }
  }
}
