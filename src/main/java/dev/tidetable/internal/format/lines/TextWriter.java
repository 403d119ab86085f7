package dev.tidetable.internal.format.lines;

import dev.tidetable.internal.spi.SinkWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A writer whose text is whole after every flush, so that its file can grow and be appended to. */
public interface TextWriter extends SinkWriter {
  /** What has to follow the rows so far. The next rows are written over it. */
  default byte[] ending() {
    return new byte[0];
  }

  /** Whether a column came after a file's header was written. */
  default boolean needsMending() {
    return false;
  }

  /** Copies what was written, as it would be if all columns had been there from the start. */
  default void mend(InputStream written, OutputStream mended) throws IOException {
    written.transferTo(mended);
  }

  /** Whether a file with these first few characters has nothing that appending must keep. */
  default boolean isEmptyTable(String start) {
    return start.isEmpty();
  }

  /** Whether a file with these first few characters is as this writer makes them. */
  boolean canGoOnAfter(String start);

  /**
   * Makes the rows to come follow those of such a file. A TidetableException says why they cannot.
   */
  default void goOnAfter(InputStream earlier) throws IOException {}

  /** The last bytes of such a file, up to where the next row goes. */
  default byte[] reopen(byte[] tail) {
    if (tail[tail.length - 1] == '\n') {
      return tail;
    }
    byte[] ended = Arrays.copyOf(tail, tail.length + 1);
    ended[tail.length] = '\n';
    return ended;
  }

  /** An encoding that takes whatever this writer writes. */
  default Charset charsetToCheck() {
    return StandardCharsets.UTF_8;
  }
}
