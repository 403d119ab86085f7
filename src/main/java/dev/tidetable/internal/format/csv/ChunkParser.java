package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.NumberArray;
import dev.tidetable.internal.format.cells.NumberScanner;
import dev.tidetable.internal.format.cells.Rounding;
import dev.tidetable.internal.format.cells.RowTimeReader;
import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.lines.TextChunk;
import dev.tidetable.internal.format.time.DayClues;
import dev.tidetable.internal.io.TextCache;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one chunk into columns, assuming that it starts at a row. */
final class ChunkParser implements Dialect.Rows {
  /**
   * The outcome.
   *
   * @param needsTypes whether a column that the layout has no type for had a value
   */
  record Parsed(
      TextChunk chunk,
      CsvLayout layout,
      Piece piece,
      Dialect.Stop stop,
      boolean needsTypes,
      List<Field> fieldsAfter,
      List<String> notices) {}

  private final TextChunk chunk;
  private final CsvLayout layout;
  private final int width;
  private final int timePosition;
  private final int clockPosition;
  private final DayClues clues;
  private final RowTimeReader times;
  private final CellReader[] readers;
  private final @Nullable CellReader[] readerAt;
  private final List<Piece.BadLine> badLines = new ArrayList<>();

  private @Nullable String fault;
  private boolean timed;
  private boolean overflows;
  private String date = "";
  private String clock = "";

  // The line that was last looked up, so that finding the text of bad rows is one pass in all.
  private long knownLine;
  private int knownOffset;
  private Piece.@Nullable BadLine unfinished;
  private boolean unfinishedHasTime;

  ChunkParser(TextChunk chunk, CsvLayout layout, TextCache texts) {
    this.chunk = chunk;
    this.layout = layout;
    width = layout.header().size();
    timePosition = layout.times().time();
    clockPosition = layout.times().clock();
    clues = new DayClues(layout.request().dayOrders());
    int expectedRows = expectedRows(chunk, width);
    times =
        new RowTimeReader(
            layout.request().forRowTimes(),
            layout.zone(),
            layout.times().form(),
            clues,
            expectedRows);
    CellReader.Tools tools =
        new CellReader.Tools(new NumberScanner(), new NumberArray(), clues.cells(), texts, layout);
    readers = new CellReader[layout.fields().size()];
    readerAt = new CellReader[width];
    for (int i = 0; i < readers.length; i++) {
      readers[i] = new CellReader(layout.fields().get(i), tools, expectedRows);
      readerAt[layout.fields().get(i).position()] = readers[i];
    }
  }

  /** A little more than the first lines suggest, since a column that has to grow doubles. */
  private static int expectedRows(TextChunk chunk, int width) {
    int lines = 16;
    int length = Math.max(lines * width, chunk.skipLines(0, lines));
    return (int) (1.05 * lines * chunk.length() / length) + 1;
  }

  Parsed parse() {
    Dialect.Stop stop = layout.dialect().read(chunk, this);
    finishBadLine(stop.line());
    List<String> names = new ArrayList<>();
    List<ColumnType> types = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    List<String> notices = new ArrayList<>();
    boolean needsTypes = false;
    for (CellReader reader : readers) {
      needsTypes |= reader.needsType();
      if (reader.field().type() != null) {
        Column column = reader.build();
        names.add(reader.field().name());
        types.add(column.type());
        columns.add(column);
        if (reader.hasRounded()) {
          notices.add(Rounding.notice(reader.field().name(), column.type()));
        }
      }
    }
    Timetable rows = Timetable.of(times.build(), Schema.of(names, types), columns);
    Piece piece = new Piece(rows, badLines, repeats(), clues, times.assumedZone());
    List<Field> after = Stream.of(readers).map(CellReader::fieldAfter).toList();
    return new Parsed(chunk, layout, piece, stop, needsTypes, after, notices);
  }

  private List<Piece.Repeat> repeats() {
    Map<Long, List<String>> cells = new HashMap<>();
    if (times.hasRepeats()) {
      TextRow.read(layout.dialect(), chunk, Integer.MAX_VALUE)
          .forEach(row -> cells.put(row.line(), row.cells()));
    }
    return times.repeats(line -> cells.getOrDefault(line, List.of()));
  }

  @Override
  public void begin() {
    fault = null;
    timed = false;
    overflows = false;
  }

  @Override
  public void cell(int position, char[] text, int from, int to, boolean quoted) {
    if (position >= width) {
      overflows |= Words.afterSpaces(text, from, to) < to;
      return;
    }
    try {
      if (position == timePosition || position == clockPosition) {
        readTime(position, text, from, to);
      }
      CellReader reader = readerAt[position];
      if (reader != null) {
        reader.read(text, from, to, quoted);
      }
    } catch (UsageException e) {
      throw e;
    } catch (TidetableException e) {
      if (fault == null) {
        fault = "column " + Grid.quoted(layout.header().get(position)) + ": " + e.getMessage();
      }
    }
  }

  private void readTime(int position, char[] text, int start, int end) {
    int from = Words.afterSpaces(text, start, end);
    int to = Words.beforeSpaces(text, from, end);
    if (clockPosition < 0) {
      times.read(text, from, to);
      timed = true;
      return;
    }
    if (position == timePosition) {
      date = new String(text, from, to - from);
    } else {
      clock = new String(text, from, to - from);
    }
    if (position == Math.max(timePosition, clockPosition)) {
      times.read(date, clock);
      timed = true;
    }
  }

  @Override
  public boolean end(long line, int cells) {
    if (unfinished != null) {
      finishBadLine(line);
    }
    if (fault == null && cells >= width && !overflows) {
      times.keep(line);
      for (CellReader reader : readers) {
        reader.keep();
      }
    } else if (cells > 0) {
      String count = cells == 1 ? "1 cell" : cells + " cells";
      broken(
          line,
          fault != null && cells >= width && !overflows
              ? fault
              : "the row has " + count + ", but the header has " + width);
    }
    return true;
  }

  @Override
  public void broken(long line, String reason) {
    finishBadLine(line);
    // A row that has a time is data, whatever it looks like.
    unfinishedHasTime = timed;
    unfinished = new Piece.BadLine(line, "", reason);
  }

  /** Where a bad row ends shows only when the next one starts. */
  private void finishBadLine(long nextLine) {
    if (unfinished == null) {
      return;
    }
    int from = chunk.skipLines(knownOffset, unfinished.line() - knownLine);
    knownOffset = chunk.skipLines(from, nextLine - unfinished.line());
    knownLine = nextLine;
    String text = chunk.lines(from, knownOffset);
    if (unfinishedHasTime || !isFiller(text)) {
      badLines.add(new Piece.BadLine(unfinished.line(), text, unfinished.reason()));
    }
    unfinished = null;
  }

  /** Blank rows, comments and repeats of the header are no data, and no faults either. */
  private boolean isFiller(String text) {
    List<TextRow> rows =
        TextRow.read(layout.dialect(), new TextChunk(text.toCharArray(), text.length(), true), 1);
    if (rows.isEmpty()) {
      return text.startsWith("#");
    }
    TextRow row = rows.get(0);
    // A comment must not swallow the rows after it by opening a quote.
    boolean oneLine = text.indexOf('\n') < 0 && text.indexOf('\r') < 0;
    return row.isBlank()
        || row.isAnnotation()
        || (row.isComment() && oneLine && (timePosition == 0 || row.width() != width))
        || CsvLayout.repeats(layout.header(), row);
  }
}
