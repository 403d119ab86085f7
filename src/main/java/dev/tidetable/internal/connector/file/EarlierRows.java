package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.csv.WrittenCsv;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The text of a file that is appended to. It is copied as bytes, so that no row can change. */
final class EarlierRows {
  /** More than the white space and the bracket at the end of any JSON array. */
  private static final int TAIL = 1 << 16;

  private final Path file;
  private final TextFormat format;
  private final List<@Nullable Object> version;
  private List<String> names = List.of();
  private boolean hasText;

  /** The file need not exist. One that does must be able to take rows as Tidetable writes them. */
  EarlierRows(Path file, TextFormat format) throws IOException {
    this.file = file;
    this.format = format;
    this.version = version();
    if (Files.isRegularFile(file) && Files.size(file) > 0) {
      check();
    }
  }

  /** Whether there is a header, or a row. */
  boolean hasText() {
    return hasText;
  }

  /** The columns in a CSV file's header. */
  List<String> names() {
    return names;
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
      int end = last.length;
      if (format == TextFormat.JSON) {
        end = withoutSpace(last, withoutSpace(last, end) - 1);
      }
      out.write(last, 0, end);
      if (format != TextFormat.JSON && last[end - 1] != '\n') {
        out.write('\n');
      }
    }
  }

  /** Putting the copy in its place would lose what another program has added since. */
  void requireUnchanged() throws IOException {
    if (!version.equals(version())) {
      throw refusal("another program has written to it meanwhile; nothing was added, so try again");
    }
  }

  private void check() throws IOException {
    String start;
    try (InputStream in = open()) {
      start = new String(in.readNBytes(32), StandardCharsets.UTF_8);
    }
    if (start.isEmpty() || (format == TextFormat.JSON && start.strip().equals("[]"))) {
      return;
    }
    String own =
        switch (format) {
          case CSV -> "timestamp[,\r\n].*";
          case TSV -> "timestamp[\t\r\n].*";
          case JSONL -> "\\{\"timestamp\":.*";
          case JSON -> "\\[\n\\{\"timestamp\":.*";
          case TABLE -> "";
        };
    if (!start.matches("(?s)" + own)) {
      throw refusal(
          "it is not "
              + format
              + " with \"timestamp\" first, as Tidetable writes it; write to a new file");
    }
    if (format.isDelimited()) {
      try (InputStream in = new BufferedInputStream(open())) {
        names = new WrittenCsv(format.delimiter()).names(in);
      }
      if (Set.copyOf(names).size() < names.size()) {
        throw refusal("its header has a name twice; write to a new file");
      }
    }
    requireReadable();
    hasText = true;
  }

  /** A last row that was cut short would swallow the first of the new ones. */
  private void requireReadable() {
    // CSV has the bytes of a binary key as they are, and Latin-1 takes any.
    Charset charset = format.isDelimited() ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8;
    FileInput.open(
            file.toAbsolutePath().toString(),
            InputStream.nullInputStream(),
            ReadOptions.DEFAULTS.withOrder(Order.ARRIVAL).withEncoding(charset.name()),
            Columns.only(),
            null,
            Progress.NONE)
        .close();
  }

  private InputStream open() throws IOException {
    return PendingFile.read(file, TextFormat.isPacked(file.toString()));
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

  private static int withoutSpace(byte[] text, int end) {
    int at = end;
    while (at > 0 && Character.isWhitespace(text[at - 1])) {
      at--;
    }
    return at;
  }
}
