package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.TimeProbe;
import dev.tidetable.internal.format.lines.TextChunk;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Timetable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the delimiter that cuts the first lines of a file into the most regular table. */
final class DialectSearch {
  /** In the order that breaks ties: commas are the likeliest to be part of a cell. */
  private static final String DELIMITERS = "\t;|,";

  private static final int LINES = 200;
  private static final int CELLS_PROBED = 20;

  private DialectSearch() {}

  static Dialect find(TextChunk head, ReadOptions options) {
    String text = head.lines(0, head.skipLines(0, LINES));
    Character given = options.delimiter();
    if (given != null) {
      return dialect(given, text);
    }
    if (text.startsWith("sep=") && head.endOfLine(0) == "sep=;".length() && text.charAt(4) != '"') {
      return dialect(text.charAt(4), text);
    }
    int after = Timetable.TIMESTAMP.length();
    if (text.startsWith(Timetable.TIMESTAMP)
        && text.length() > after
        && DELIMITERS.indexOf(text.charAt(after)) >= 0) {
      return dialect(text.charAt(after), text);
    }
    StringBuilder present = new StringBuilder();
    for (int i = 0; i < DELIMITERS.length(); i++) {
      char delimiter = DELIMITERS.charAt(i);
      if (text.indexOf(delimiter) >= 0) {
        present.append(delimiter);
      }
    }
    if (present.length() == 1) {
      return dialect(present.charAt(0), text);
    }
    TimeProbe probe = new TimeProbe(options);
    Dialect best = new Dialect(',', false);
    int bestScore = 0;
    for (int i = 0; i < present.length(); i++) {
      Dialect dialect = dialect(present.charAt(i), text);
      int score = score(TextRow.read(dialect, head, LINES), probe);
      if (score > bestScore) {
        best = dialect;
        bestScore = score;
      }
    }
    return best;
  }

  /** The width that most of the cells' rows have. */
  static int usualWidth(List<TextRow> rows) {
    Map<Integer, Long> cells = new HashMap<>();
    int usual = 1;
    long most = 0;
    for (TextRow row : rows) {
      // One row with many delimiters in it does not outweigh a table.
      long count = cells.getOrDefault(row.width(), 0L) + Math.min(row.width(), 4);
      if (!row.isBlank()) {
        cells.put(row.width(), count);
        if (count >= most) {
          usual = row.width();
          most = count;
        }
      }
    }
    return usual;
  }

  /** Padded, if most delimiters have a space after them. */
  private static Dialect dialect(char delimiter, String text) {
    int all = 0;
    int spaced = 0;
    boolean inQuotes = false;
    for (int at = 0; at + 1 < text.length(); at++) {
      inQuotes ^= text.charAt(at) == '"';
      if (text.charAt(at) == delimiter && !inQuotes) {
        all++;
        spaced += text.charAt(at + 1) == ' ' ? 1 : 0;
      }
    }
    return new Dialect(delimiter, delimiter > ' ' && 4 * spaced > 3 * all);
  }

  /** A point for each row of the usual width, and two more if a cell of it is a time. */
  private static int score(List<TextRow> rows, TimeProbe probe) {
    int width = usualWidth(rows);
    int score = 0;
    for (TextRow row : rows) {
      if (row.width() == width && width > 1) {
        score++;
        for (int i = 0; i < Math.min(width, CELLS_PROBED); i++) {
          if (probe.looksLikeTime(row.cell(i))) {
            score += 2;
            break;
          }
        }
      }
    }
    return score;
  }
}
