package dev.tidetable.internal.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** Jars that took work to make, in a folder that only their owner can read or change. */
final class JarCache {
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);

  private final Path folder;

  JarCache(Path folder) {
    this.folder = folder;
  }

  /** The cache under {@code $XDG_CACHE_HOME}, or else under {@code ~/.cache}. */
  static JarCache ofUser() {
    String configured = System.getenv("XDG_CACHE_HOME");
    Path caches =
        configured == null || configured.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".cache")
            : Path.of(configured).toAbsolutePath();
    return new JarCache(caches.resolve("tidetable").resolve("functions"));
  }

  /** The jar for this text and the present state of these files or folders, made if need be. */
  Path get(String text, List<Path> inputs, JarWriter.Content content) throws IOException {
    makePrivate();
    StringBuilder key = new StringBuilder(text);
    for (Path input : inputs) {
      for (Path file : JarWriter.filesUnder(input)) {
        key.append('\0').append(file).append('\0').append(Files.size(file));
        key.append('\0').append(Files.getLastModifiedTime(file));
      }
    }
    Path jar = folder.resolve(UUID.nameUUIDFromBytes(key.toString().getBytes(UTF_8)) + ".jar");
    if (Files.exists(jar)) {
      Files.setLastModifiedTime(jar, FileTime.from(Instant.now()));
    } else {
      JarWriter.write(jar, content);
      dropUnused();
    }
    return jar;
  }

  // Whoever can write here can have code run as this user.
  private void makePrivate() {
    try {
      Files.createDirectories(folder);
      PosixFileAttributeView view =
          Files.getFileAttributeView(folder, PosixFileAttributeView.class);
      if (view != null) {
        Path own = Files.createTempFile(folder, "owner", ".tmp");
        boolean owned = Files.getOwner(own).equals(view.getOwner());
        Files.delete(own);
        if (!owned) {
          throw new IOException("it belongs to " + view.getOwner().getName());
        }
        view.setPermissions(PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException e) {
      throw new TidetableException(
          "cannot keep compiled functions in "
              + folder
              + " ("
              + e
              + "); set XDG_CACHE_HOME to a folder of your own",
          e);
    }
  }

  private void dropUnused() throws IOException {
    long limit = Instant.now().minus(KEPT_UNUSED).toEpochMilli();
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.jar")) {
      for (Path jar : jars) {
        // Unlike Files, this does not throw if another process has just dropped the jar.
        if (jar.toFile().lastModified() < limit) {
          Files.deleteIfExists(jar);
        }
      }
    }
  }
}
