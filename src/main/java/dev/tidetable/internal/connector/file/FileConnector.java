package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.spi.Progress;
import dev.tidetable.table.TidetableException;
import java.io.File;
import java.io.InputStream;

/** Files, globs, and standard input and output. */
public final class FileConnector {
  private FileConnector() {}

  /** Whether there is such a file, or one that matches such a glob. */
  public static boolean exists(String location) {
    if (new File(location).exists()) {
      return true;
    }
    try {
      return !InputFiles.find(location, InputStream.nullInputStream(), true, Progress.NONE)
          .isEmpty();
    } catch (TidetableException none) {
      return false;
    }
  }
}
