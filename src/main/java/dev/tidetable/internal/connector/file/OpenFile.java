package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.lines.PieceReader;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.table.TidetableException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** One input, handed to its format: as it is to a binary one, unpacked and decoded to any other. */
final class OpenFile implements AutoCloseable {
  private static final int BUFFER = 1 << 16;
  private static final int PEEK = 4096;

  private final InputFile input;
  private final Counter counter;
  private InputStream bytes;
  private @Nullable RandomBytes random;

  OpenFile(InputFile input) throws IOException {
    this.input = input;
    this.counter = new Counter(input.bytes().open());
    this.bytes = new BufferedInputStream(counter, BUFFER);
  }

  long bytesRead() {
    return random == null ? counter.count : random.bytesRead();
  }

  /** The reader for the file's format, or null if the file is blank. */
  @Nullable PieceReader reader(TextRequest request) throws IOException {
    bytes.mark(FileFormat.Binary.START_BYTES);
    byte[] start = firstBytes(bytes);
    bytes.reset();
    if (start.length > 1
        && ((start[0] & 0xff) | (start[1] & 0xff) << 8) == GZIPInputStream.GZIP_MAGIC) {
      unpack();
      return textReader(request);
    }
    FileFormat.Binary binary = FileFormats.toReadBytes(input.name(), start);
    if (binary == null) {
      return textReader(request);
    }
    random = new RandomBytes(input, bytes);
    return new TypedPieces(
        binary.reader(random, request.options(), request.columns(), request.remarks()), request);
  }

  @Override
  public void close() throws IOException {
    try {
      bytes.close();
    } finally {
      if (random != null) {
        random.close();
      }
    }
  }

  /** They end with the first line, since a pipe may be slow to give more. */
  private static byte[] firstBytes(InputStream in) throws IOException {
    byte[] start = new byte[FileFormat.Binary.START_BYTES];
    int size = 0;

    for (int next = 0; size < start.length && next != '\n'; size++) {
      next = in.read();
      if (next < 0) {
        break;
      }
      start[size] = (byte) next;
    }
    return Arrays.copyOf(start, size);
  }

  private void unpack() throws IOException {
    PushbackInputStream unpacked =
        new PushbackInputStream(
            new GZIPInputStream(new NeverDry(bytes), BUFFER), FileFormat.Binary.START_BYTES);
    bytes = unpacked;
    byte[] start = firstBytes(unpacked);
    unpacked.unread(start);
    FileFormat binary = FileFormats.toReadBytes(input.name(), start);
    if (binary != null) {
      throw new TidetableException(
          "it is " + binary.name() + ", packed with gzip; unpack it first");
    }
  }

  private @Nullable PieceReader textReader(TextRequest request) throws IOException {
    String encoding = request.options().encoding();
    BufferedReader text =
        new BufferedReader(
            new InputStreamReader(
                input.isLive() ? bytes : new NeverDry(bytes),
                request
                    .options()
                    .charset()
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(Words.UNDECODABLE))),
            PEEK);
    String start = peek(text);
    if (start.isBlank() && start.length() < PEEK) {
      return null;
    }
    refuseBinary(start, encoding);
    return FileFormats.toReadText(input.name(), start).reader(text, start, request);
  }

  /** The text up to the end of its first line that is not blank. A byte-order mark is dropped. */
  private static String peek(BufferedReader text) throws IOException {
    StringBuilder start = new StringBuilder();
    boolean blank = true;
    text.mark(1);
    if (text.read() != '\ufeff') {
      text.reset();
    }
    text.mark(PEEK + 1);
    for (int c = text.read(); c >= 0; c = text.read()) {
      start.append((char) c);
      blank &= Character.isWhitespace(c);
      if (start.length() == PEEK || (!blank && (c == '\n' || c == '\r'))) {
        break;
      }
    }
    text.reset();
    return start.toString();
  }

  private static void refuseBinary(String start, String encoding) {
    FileFormats.refuseForeign(start);
    int zeros = start.length() - start.replace("\0", "").length();
    if (4 * zeros > start.length() || (zeros > 0 && Words.isUndecodable(start))) {
      throw new TidetableException(Words.undecodable(encoding));
    }
  }

  private static final class Counter extends FilterInputStream {
    private long count;

    Counter(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int read = in.read(target, offset, length);
      count += Math.max(read, 0);
      return read;
    }
  }

  /**
   * Says that bytes are waiting. Otherwise Java 17 drops a gzip member that is slow to come, and a
   * decoder asks the system after every few kilobytes.
   */
  private static final class NeverDry extends FilterInputStream {
    NeverDry(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }
}
