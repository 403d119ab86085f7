package dev.tidetable.internal.connector.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;

/**
 * A file that others read while it grows. Each addition is one write, after which the file is
 * whole: gzip gets a member of its own, and the text's ending is written over by the next rows.
 */
final class GrowingFile implements AutoCloseable {
  // Not a channel, which an interrupt would close.
  private final RandomAccessFile file;
  private final boolean packed;
  private long end;
  private byte[] ending = {};

  GrowingFile(Path path, boolean packed) throws IOException {
    this.file = new RandomAccessFile(path.toFile(), "rw");
    this.packed = packed;
    this.end = file.length();
  }

  /** Adds whole rows, and after them the text that has to end the file. */
  void add(byte[] rows, byte[] last) throws IOException {
    // Rotating a log can empty it.
    end = Math.min(end, file.length());
    byte[] newEnding = stored(last);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(stored(rows));
    bytes.write(newEnding);
    try {
      file.seek(end);
      file.write(bytes.toByteArray());
    } catch (IOException full) {
      file.setLength(end);
      file.write(ending);
      throw full;
    }
    end += bytes.size() - newEnding.length;
    ending = newEnding;
  }

  /** Returns once the text is on the disk. */
  void sync() throws IOException {
    file.getFD().sync();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private byte[] stored(byte[] text) throws IOException {
    if (!packed || text.length == 0) {
      return text;
    }
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write(text);
    }
    return member.toByteArray();
  }
}
