package dev.tidetable.internal.format.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.tidetable.internal.format.lines.LineTooLong;
import dev.tidetable.internal.format.lines.TextChunk;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import java.io.Reader;
import java.util.Iterator;

/**
 * How a file's lines are cut into cells. FastCSV does the cutting.
 *
 * @param padded whether spaces follow the delimiters, and so may stand before a quote
 */
record Dialect(char delimiter, boolean padded) {
  /** Room for the times, which are no column, and for the empty cell after a last delimiter. */
  private static final int MOST_CELLS = Schema.MAX_COLUMNS + 3;

  /** Takes the cells of one row after another. Lines are counted from 0, at the chunk's start. */
  interface Rows {
    void begin();

    void cell(int position, char[] text, int from, int to, boolean quoted);

    /** Ends a row, and says whether more are wanted. An empty line has no cells. */
    boolean end(long line, int cells);

    /** Ends a row that is not CSV. Reading goes on at the next line. */
    void broken(long line, String reason);
  }

  /**
   * Where reading stopped: at the end of the chunk, or at a row that goes on in the next one.
   *
   * @param offset in the chunk, or its length
   */
  record Stop(long line, int offset) {}

  Stop read(TextChunk chunk, Rows rows) {
    Handler handler = new Handler(rows);
    int offset = 0;
    while (true) {
      Text text = new Text(chunk, offset);
      try {
        Iterator<Handler> records = reader(handler, text).iterator();
        boolean more = true;
        while (more && records.hasNext()) {
          more = rows.end(records.next().line, handler.cells);
        }
        return new Stop(handler.line, chunk.length());
      } catch (CsvParseException e) {
        if (!(e.getCause() == null || e.getCause() instanceof CsvParseException)) {
          throw e.getCause() instanceof TidetableException known ? known : rethrow(e);
        }
        offset = chunk.skipLines(offset, handler.line - handler.firstLine);
        if (text.ended && !chunk.last()) {
          return new Stop(handler.line, offset);
        }
        rows.broken(
            handler.line,
            text.ended
                ? "a quote is opened and never closed"
                : "text follows a closing quote; a quote inside quotes is written twice");
        offset = chunk.skipLines(offset, 1);
        handler.firstLine = handler.line + 1;
      }
    }
  }

  /** FastCSV wraps all that is thrown while it reads, running out of memory included. */
  private static CsvParseException rethrow(CsvParseException e) {
    if (e.getCause() instanceof Error error) {
      throw error;
    }
    return e;
  }

  private CsvReader<Handler> reader(Handler handler, Text text) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .trimWhitespacesAroundQuotes(padded)
        .allowUnclosedQuote(false)
        .skipEmptyLines(false)
        .maxBufferSize(4 * LineTooLong.LIMIT)
        .build(handler, text);
  }

  private static final class Handler extends CsvCallbackHandler<Handler> {
    private final Rows rows;
    private long firstLine;
    private long line;
    private int cells;
    private int characters;

    Handler(Rows rows) {
      this.rows = rows;
    }

    @Override
    protected void beginRecord(long startingLineNumber) {
      line = firstLine + startingLineNumber - 1;
      cells = 0;
      characters = 0;
      rows.begin();
    }

    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
      characters += length;
      if (characters > LineTooLong.LIMIT) {
        throw new LineTooLong();
      }
      if (cells < MOST_CELLS) {
        rows.cell(cells, text, offset, offset + length, quoted);
      }
      cells++;
    }

    @Override
    protected Handler buildRecord() {
      return this;
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    /** The same for every row, since it is {@link Rows} that judges their lengths. */
    @Override
    protected int getFieldCount() {
      return 1;
    }

    @Override
    protected void setComment(char[] text, int offset, int length) {
      throw new IllegalStateException("comments are off");
    }

    @Override
    protected void setEmpty() {
      cells = 0;
    }
  }

  /** Knows whether its end was asked for, which within a row means that a quote is open. */
  private static final class Text extends Reader {
    private final TextChunk chunk;
    private int at;
    private boolean ended;

    Text(TextChunk chunk, int offset) {
      this.chunk = chunk;
      this.at = offset;
    }

    @Override
    public int read(char[] target, int offset, int length) {
      int count = Math.min(length, chunk.length() - at);
      System.arraycopy(chunk.text(), at, target, offset, count);
      at += count;
      ended = count == 0;
      return ended ? -1 : count;
    }

    @Override
    public void close() {}
  }
}
