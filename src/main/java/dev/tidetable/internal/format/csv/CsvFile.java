package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.csv.ChunkParser.Parsed;
import dev.tidetable.internal.format.lines.ChunkReader;
import dev.tidetable.internal.format.lines.LineTooLong;
import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.lines.PieceReader;
import dev.tidetable.internal.format.lines.TextChunk;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.internal.io.Background;
import dev.tidetable.internal.io.TextCache;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Reads a CSV file on every core. Each chunk is parsed ahead on the guess that it starts at a row
 * and that the layout still holds; where either proves wrong, it is parsed again.
 */
public final class CsvFile implements PieceReader {
  private static final int MOST_ROWS_ABOVE_DATA = 200;
  private static final int TEXT_CACHE_BITS = 13;

  private final ChunkReader chunks;
  private final Background<Parsed> ahead = new Background<>();
  private final Queue<TextCache> caches = new ConcurrentLinkedQueue<>();
  private CsvLayout layout;
  private @Nullable TextChunk first;
  private @Nullable Parsed last;
  private @Nullable LineTooLong tooLong;
  private boolean ended;
  private boolean heavy;
  private long line;

  /** Reads the start of a file that is not blank, to find its header and its columns. */
  public CsvFile(ChunkReader chunks, TextRequest request) throws IOException {
    this.chunks = chunks;
    List<String> wanted = new ArrayList<>(request.columns().declared());
    if (request.options().time() != null) {
      wanted.add(request.options().time());
    }
    for (TextChunk head = chunks.head(); ; head = chunks.extend(head)) {
      Dialect dialect = DialectSearch.find(head, request.options());
      List<TextRow> rows =
          TextRow.read(dialect, head, MOST_ROWS_ABOVE_DATA + TypeVotes.SAMPLE_SIZE);
      Header header = Header.find(rows, wanted, request.options());
      boolean enough = head.last() || rows.size() > MOST_ROWS_ABOVE_DATA;
      if (header.hasData() || enough || head.length() > LineTooLong.LIMIT) {
        if (header.lines() == 0 && !header.hasData()) {
          throw new TidetableException("it has no header and no rows");
        }
        List<TextRow> data = new ArrayList<>(rows);
        data.removeIf(row -> row.line() < header.lines());
        CsvLayout found = CsvLayout.of(dialect, header, data, request);
        // Rows that have been passed on cannot be given another type.
        layout = chunks.isLive() ? found.withTextForUntyped() : found;
        first = head.from(head.skipLines(0, header.lines()));
        line = 1 + header.lines();
        return;
      }
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A new layout is always a different one.
  public @Nullable Piece next() throws IOException {
    TextChunk rest = null;
    if (last != null) {
      line += last.stop().line();
      layout = layout.withFields(last.fieldsAfter());
      rest =
          last.stop().offset() < last.chunk().length()
              ? last.chunk().from(last.stop().offset())
              : null;
      chunks.recycle(last.chunk());
      last = null;
    }
    if (rest != null && rest.length() > LineTooLong.LIMIT) {
      throw new LineTooLong(", or a quote is opened and never closed");
    }
    readAhead();
    if (ahead.isEmpty()) {
      if (tooLong != null) {
        throw tooLong;
      }
      return null;
    }
    Parsed parsed = ahead.take();
    if (rest != null) {
      parsed = parse(rest.join(parsed.chunk()), layout);
    } else if (parsed.layout() != layout) {
      parsed = parse(parsed.chunk(), layout);
    }
    if (parsed.needsTypes()) {
      layout = layout.typedBy(TextRow.read(layout.dialect(), parsed.chunk(), Integer.MAX_VALUE));
      parsed = parse(parsed.chunk(), layout);
    }
    parsed.notices().forEach(layout.request().remarks()::notice);
    last = parsed;
    return parsed.piece();
  }

  @Override
  public Piece again(Set<DayOrder> orders) {
    layout = layout.with(orders);
    last = parse(Objects.requireNonNull(last).chunk(), layout);
    return last.piece();
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public Schema schema() {
    return layout.schema();
  }

  @Override
  public void close() {
    ahead.close();
  }

  /** A live input is not read ahead, since that would wait, nor are very long lines. */
  private void readAhead() throws IOException {
    while (!ended && (ahead.isEmpty() || !(ahead.isFull() || heavy || chunks.isLive()))) {
      TextChunk chunk;
      try {
        chunk = first == null ? Objects.requireNonNull(chunks.next()) : first;
      } catch (LineTooLong e) {
        // It is thrown when its turn comes, and its line is known.
        tooLong = e;
        ended = true;
        return;
      }
      first = null;
      ended = chunk.last();
      heavy = chunk.length() > 4 * ChunkReader.SIZE;
      CsvLayout current = layout;
      ahead.add(() -> parse(chunk, current));
    }
  }

  private Parsed parse(TextChunk chunk, CsvLayout by) {
    TextCache idle = caches.poll();
    TextCache texts = idle == null ? new TextCache(TEXT_CACHE_BITS) : idle;
    Parsed parsed = new ChunkParser(chunk, by, texts).parse();
    caches.add(texts);
    return parsed;
  }
}
