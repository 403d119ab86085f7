package dev.tidetable.internal.connector.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A hidden file beside its target, which it replaces in one step or not at all. */
public final class PendingFile implements AutoCloseable {
  private static final int BUFFER = 1 << 16;

  private final Path target;
  private final Path path;
  private final boolean packed;
  private final OutputStream out;
  private final Thread cleaner;

  public PendingFile(Path target, boolean packed) throws IOException {
    this.target = target;
    this.packed = packed;
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path hidden = target.resolveSibling(".tidetable-" + unique + ".tmp");
    path = hidden;
    OutputStream plain = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW);
    cleaner = new Thread(() -> hidden.toFile().delete());
    PosixFileAttributeView earlier =
        Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (earlier != null && Files.exists(target)) {
      Files.setPosixFilePermissions(path, earlier.readAttributes().permissions());
    }
    out = packed ? new GZIPOutputStream(plain, BUFFER) : plain;
    try {
      Runtime.getRuntime().addShutdownHook(cleaner);
    } catch (IllegalStateException e) {
      // The process is stopping already, and whoever is still writing will close this.
    }
  }

  public OutputStream out() {
    return out;
  }

  /** Ends the writing, and reads what was written. */
  InputStream reread() throws IOException {
    out.close();
    return read(path, packed);
  }

  /** Ends the writing, and opens what was written for more, before and after it is published. */
  GrowingFile growing() throws IOException {
    out.close();
    return new GrowingFile(path, packed);
  }

  static InputStream read(Path path, boolean packed) throws IOException {
    InputStream in = Files.newInputStream(path);
    return packed ? new GZIPInputStream(in, BUFFER) : in;
  }

  public void publish() throws IOException {
    out.close();
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    try (out) {
      Files.deleteIfExists(path);
      Runtime.getRuntime().removeShutdownHook(cleaner);
    } catch (IllegalStateException e) {
      // The process is stopping, and the hook finds nothing left to do.
    }
  }
}
