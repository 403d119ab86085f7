package dev.tidetable.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** Finds the cells of CSV that is to get more rows or columns, and changes none of them. */
final class WrittenCsv {
  private final char delimiter;
  private boolean inQuotes;
  private boolean quoteOpens = true;

  /** For one pass, from the text's first byte. */
  WrittenCsv(char delimiter) {
    this.delimiter = delimiter;
  }

  /** The header's names after the first, which is the time's. */
  List<String> names(InputStream text) throws IOException {
    List<String> names = new ArrayList<>();
    ByteSink cell = new ByteSink();
    for (boolean more = true; more; ) {
      int next = text.read();
      boolean bare = next < 0 || isBare(next);
      more = next >= 0 && !(bare && (next == '\n' || next == '\r'));
      if (more && !(bare && next == delimiter)) {
        cell.put(next);
      } else {
        names.add(name(new String(cell.toByteArray(), UTF_8).strip()));
        cell.clear();
      }
    }
    return names.subList(1, names.size());
  }

  /** Copies the text, with the names that its header lacks, and empty cells to fill short rows. */
  void widen(InputStream text, List<String> names, OutputStream widened) throws IOException {
    ByteSink out = new ByteSink();
    boolean inHeader = true;
    boolean blank = true;
    int cells = 0;
    byte[] buffer = new byte[1 << 16];
    for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
      for (int at = 0; at < count; at++) {
        byte next = buffer[at];
        boolean bare = isBare(next);
        boolean endsRow = bare && (next == '\n' || next == '\r');
        if (endsRow && inHeader) {
          putNames(names.subList(cells, names.size()), out);
          inHeader = false;
        } else if (endsRow && !blank) {
          for (; cells < names.size(); cells++) {
            out.put(delimiter);
          }
        }
        cells = endsRow ? 0 : cells + (bare && next == delimiter ? 1 : 0);
        blank = endsRow;
        out.put(next);
      }
      out.writeTo(widened);
      out.clear();
    }
  }

  /** Takes the next byte, and says whether it is outside quotes. One inside a cell opens none. */
  private boolean isBare(int next) {
    if (next == '"' && (inQuotes || quoteOpens)) {
      inQuotes = !inQuotes;
      quoteOpens = true;
      return false;
    }
    quoteOpens = next == delimiter || next == '\n' || next == '\r' || (quoteOpens && next == ' ');
    return !inQuotes;
  }

  private void putNames(List<String> names, ByteSink out) {
    ByteSink header = new ByteSink();
    new CsvPrinter(delimiter, ZoneOffset.UTC, false).header(names, header);
    int from = Timetable.TIMESTAMP.length();
    out.put(header.array(), from, header.size() - from - 1);
  }

  private static String name(String cell) {
    boolean quoted = cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"");
    return Formulas.unguard(
        quoted ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"") : cell);
  }
}
