package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.lines.TextChunk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A row as strings, for looking at the start of a file and at rows that cannot be read.
 *
 * @param cells without the spaces around them, unless they are inside quotes
 * @param width how many cells it has, even if that is too many to keep
 */
record TextRow(long line, List<String> cells, BitSet quoted, int width) {
  /** The first rows of a chunk, up to {@code most}. Empty lines and broken rows are left out. */
  static List<TextRow> read(Dialect dialect, TextChunk chunk, int most) {
    Collector collector = new Collector(most);
    dialect.read(chunk, collector);
    return collector.rows;
  }

  /** The cell at a position, or "" past the end. */
  String cell(int position) {
    return position < cells.size() ? cells.get(position) : "";
  }

  /** The line after the row's last. */
  long nextLine() {
    long next = line + 1;
    for (String cell : cells) {
      next += (cell + ".").lines().count() - 1;
    }
    return next;
  }

  /** The number of cells up to the last that has anything in it. */
  int extent() {
    int extent = cells.size();
    while (extent > 0 && cells.get(extent - 1).isEmpty()) {
      extent--;
    }
    return extent;
  }

  boolean isBlank() {
    return extent() == 0;
  }

  /** A spreadsheet's errors, such as #VALUE! and #####, are no comments. */
  boolean isComment() {
    String first = cell(0);
    return first.startsWith("#") && !(width > 1 && first.matches("#(N/A|[A-Z/0]+[!?]|##+)"));
  }

  /** InfluxDB has these above each table, with a cell for every column. */
  boolean isAnnotation() {
    return cell(0).matches("#(group|datatype|default)");
  }

  private static final class Collector implements Dialect.Rows {
    private final List<TextRow> rows = new ArrayList<>();
    private final int most;
    private List<String> cells = List.of();
    private BitSet quotes = new BitSet();

    Collector(int most) {
      this.most = most;
    }

    @Override
    public void begin() {
      cells = new ArrayList<>();
      quotes = new BitSet();
    }

    @Override
    public void cell(int position, char[] text, int from, int to, boolean quoted) {
      String cell = from == to ? "" : new String(text, from, to - from);
      cells.add(quoted ? cell : Words.trim(cell));
      quotes.set(position, quoted);
    }

    @Override
    public boolean end(long line, int width) {
      if (width > 0) {
        rows.add(new TextRow(line, cells, quotes, width));
      }
      return rows.size() < most;
    }

    @Override
    public void broken(long line, String reason) {
      // It is named when the rows are parsed.
    }
  }
}
