package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.io.ScratchFile;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one input.
 *
 * @param name for messages, and for its extension
 * @param size -1 for a live input, which can be opened only once
 * @param path null for a pipe
 */
record InputFile(String name, long size, @Nullable Path path, Bytes bytes, Runnable release) {
  private static final int KEPT_IN_MEMORY = 1 << 20;

  /** Opens an input at its start. */
  interface Bytes {
    InputStream open() throws IOException;
  }

  static InputFile of(Path file) throws IOException {
    return new InputFile(
        file.toString(), Files.size(file), file, () -> Files.newInputStream(file), () -> {});
  }

  /** A pipe that is read as it comes. It is left open. */
  static InputFile live(String name, InputStream in) {
    InputStream unclosed =
        new FilterInputStream(in) {
          @Override
          public void close() {}
        };
    return new InputFile(name, -1, null, () -> unclosed, () -> {});
  }

  /** A copy of all that a pipe gives, since some questions take a second reading to settle. */
  static InputFile copyOf(String name, InputStream in, LongConsumer copied) throws IOException {
    byte[] buffer = in.readNBytes(KEPT_IN_MEMORY);
    if (buffer.length < KEPT_IN_MEMORY) {
      return new InputFile(
          name, buffer.length, null, () -> new ByteArrayInputStream(buffer), () -> {});
    }
    ScratchFile copy = new ScratchFile();
    try {
      for (int count = buffer.length; count > 0; count = in.readNBytes(buffer, 0, buffer.length)) {
        copy.append(ByteBuffer.wrap(buffer, 0, count));
        copied.accept(copy.size());
      }
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
    return new InputFile(name, copy.size(), null, () -> new CopyStream(copy), copy::close);
  }

  boolean isLive() {
    return size < 0;
  }

  private static final class CopyStream extends InputStream {
    private final ScratchFile copy;
    private long position;

    CopyStream(ScratchFile copy) {
      this.copy = copy;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      int count = (int) Math.min(length, copy.size() - position);
      copy.read(ByteBuffer.wrap(target, offset, count), position);
      position += count;
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
