package dev.tidetable.internal.io;

import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A private temporary file. It loses its name as soon as it is open, so that nothing is left even
 * if the process is killed.
 */
public final class ScratchFile implements AutoCloseable {
  private final FileChannel channel = newChannel();
  private long size;

  /** Such a file, for a caller that keeps track of its size. Closing it frees the room. */
  public static FileChannel newChannel() {
    try {
      return FileChannel.open(
          Files.createTempFile("tidetable", null),
          StandardOpenOption.READ,
          StandardOpenOption.WRITE,
          StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public long size() {
    return size;
  }

  public void append(ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        size += channel.write(bytes, size);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Fills {@code bytes} with what was appended at {@code position}. */
  public void read(ByteBuffer bytes, long position) {
    try {
      for (long at = position; bytes.hasRemaining(); ) {
        int count = channel.read(bytes, at);
        if (count < 0) {
          throw new IOException("it ends early");
        }
        at += count;
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** For any file in the temporary folder. */
  public static TidetableException failure(IOException e) {
    return new TidetableException(
        "cannot use a temporary file in "
            + System.getProperty("java.io.tmpdir")
            + ": "
            + IoErrors.reason(e)
            + "; make room there, or name another folder with -Djava.io.tmpdir",
        e);
  }
}
