package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.csv.CsvFile;
import dev.tidetable.internal.format.json.file.JsonFile;
import dev.tidetable.internal.format.lines.ChunkReader;
import dev.tidetable.internal.format.lines.PieceReader;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.table.TidetableException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CodingErrorAction;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** One input, unpacked and decoded. */
final class OpenFile implements AutoCloseable {
  private static final int BUFFER = 1 << 16;
  private static final int PEEK = 4096;

  private final InputFile input;
  private final Counter counter;
  private InputStream bytes;

  OpenFile(InputFile input) throws IOException {
    this.input = input;
    this.counter = new Counter(input.bytes().open());
    this.bytes = new BufferedInputStream(counter, BUFFER);
  }

  long bytesRead() {
    return counter.count;
  }

  /** The reader for the file's format, or null if the file is blank. */
  @Nullable PieceReader reader(TextRequest request) throws IOException {
    bytes.mark(2);
    boolean packed = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
    bytes.reset();
    if (packed) {
      bytes = new GZIPInputStream(new NeverDry(bytes), BUFFER);
    }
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
    TextFormat format = TextFormat.ofFileName(input.name());
    boolean delimited = format == TextFormat.CSV || format == TextFormat.TSV;
    if (format == TextFormat.JSON || format == TextFormat.JSONL || (!delimited && isJson(start))) {
      return JsonFile.open(text, start, format == TextFormat.JSONL, input.isLive(), request);
    }
    return new CsvFile(new ChunkReader(text, input.isLive()), request);
  }

  @Override
  public void close() throws IOException {
    bytes.close();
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

  private static boolean isJson(String start) {
    String text = start.stripLeading();
    String rest = text.substring(Math.min(1, text.length())).stripLeading();
    return text.startsWith("{")
        || (text.startsWith("[") && (rest.isEmpty() || "{]".indexOf(rest.charAt(0)) >= 0));
  }

  private static void refuseBinary(String start, String encoding) {
    if (start.startsWith("PK\3\4") || start.startsWith("PAR1\25")) {
      String kind = start.startsWith("PK") ? "a spreadsheet or zip archive" : "a Parquet file";
      throw new TidetableException("it is " + kind + "; save it as CSV or JSON Lines");
    }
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
