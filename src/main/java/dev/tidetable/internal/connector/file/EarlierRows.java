package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.lines.TextWriter;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of a file that is appended to. It is copied as bytes, so that no row can change. */
final class EarlierRows {
  /** More than any format has after its last row. */
  private static final int TAIL = 1 << 16;

  private final Path file;
  private final TextWriter writer;
  private final List<@Nullable Object> version;

  private boolean hasText;

  /**
   * The file need not exist. One that does must be as {@code writer} makes them, which goes on
   * after it.
   */
  EarlierRows(Path file, String format, TextWriter writer) throws IOException {
    this.file = file;
    this.writer = writer;
    this.version = version();
    if (Files.isRegularFile(file) && Files.size(file) > 0) {
      check(format);
    }
  }

  /** Whether there is a header, or a row. */
  boolean hasText() {
    return hasText;
  }

  /** Copies the text up to where the next row goes. */
  void copyTo(OutputStream out) throws IOException {
    if (!hasText) {
      return;
    }
    try (InputStream in = open()) {
      byte[] last = in.readNBytes(TAIL);
      for (byte[] next = in.readNBytes(TAIL); next.length > 0; next = in.readNBytes(TAIL)) {
        if (next.length == TAIL) {
          out.write(last);
          last = next;
        } else {
          last = Arrays.copyOf(last, last.length + next.length);
          System.arraycopy(next, 0, last, last.length - next.length, next.length);
        }
      }
      out.write(writer.reopen(last));
    }
  }

  /** Putting the copy in its place would lose what another program has added since. */
  void requireUnchanged() throws IOException {
    if (!version.equals(version())) {
      throw refusal("another program has written to it meanwhile; nothing was added, so try again");
    }
  }

  private void check(String format) throws IOException {
    String start;
    try (InputStream in = open()) {
      start = new String(in.readNBytes(32), StandardCharsets.UTF_8);
    }
    if (writer.isEmptyTable(start)) {
      return;
    }
    if (!writer.canGoOnAfter(start)) {
      throw refusal(
          "it is not "
              + format
              + " with \"timestamp\" first, as Tidetable writes it; write to a new file");
    }
    try (InputStream in = new BufferedInputStream(open())) {
      writer.goOnAfter(in);
    } catch (TidetableException e) {
      throw refusal(e.getMessage() + "; write to a new file");
    }
    requireReadable();
    hasText = true;
  }

  /** A last row that was cut short would swallow the first of the new ones. */
  private void requireReadable() {
    FileInput.open(
            file.toAbsolutePath().toString(),
            InputStream.nullInputStream(),
            ReadOptions.DEFAULTS
                .withOrder(Order.ARRIVAL)
                .withEncoding(writer.charsetToCheck().name()),
            Columns.only(),
            null,
            Progress.NONE)
        .close();
  }

  private InputStream open() throws IOException {
    return PendingFile.read(file, FileFormats.isPacked(file.toString()));
  }

  private List<@Nullable Object> version() throws IOException {
    if (!Files.isRegularFile(file)) {
      return List.of();
    }
    BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
    return Arrays.asList(now.fileKey(), now.size(), now.lastModifiedTime());
  }

  private TidetableException refusal(String why) {
    return new TidetableException("cannot append to " + file + ": " + why);
  }
}
