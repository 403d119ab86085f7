package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.io.ScratchFile;
import dev.tidetable.internal.spi.FileBytes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicLong;

/** An input that is read in any order: a file where it lies, and a pipe from a copy. */
final class RandomBytes implements FileBytes, Closeable {
  private final String name;
  private final FileChannel channel;
  private final long size;
  private final AtomicLong count = new AtomicLong();

  /** {@code stream} is at the input's start, and is used only for a pipe. */
  RandomBytes(InputFile input, InputStream stream) throws IOException {
    this.name = input.name();
    this.channel = input.path() == null ? copyOf(stream) : FileChannel.open(input.path());
    this.size = channel.size();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(ByteBuffer target, long position) throws IOException {
    long at = position;
    while (target.hasRemaining()) {
      // A damaged file can send its reader to any position.
      int read = at < 0 ? -1 : channel.read(target, at);
      if (read < 0) {
        throw new EOFException();
      }
      at += read;
    }
    count.addAndGet(at - position);
  }

  long bytesRead() {
    return Math.min(size, count.get());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private static FileChannel copyOf(InputStream pipe) throws IOException {
    FileChannel copy = ScratchFile.newChannel();
    try {
      pipe.transferTo(Channels.newOutputStream(copy));
      return copy;
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }
}
