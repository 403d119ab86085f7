package dev.tidetable.internal.text;

import java.util.List;

/** Lines up cells of text in columns, safely for a terminal. */
public final class Grid {
  private static final int LONGEST_QUOTE = 60;

  private Grid() {}

  /** A user's text for a message: in quotes, printable, and cut short if it is long. */
  public static String quoted(String text) {
    String start = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return '"' + printable(start) + '"';
  }

  /** The text with control characters spelt out, so that a terminal shows them and obeys none. */
  public static String printable(String text) {
    if (text.codePoints().noneMatch(Grid::isControl)) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    text.codePoints()
        .forEach(c -> {
          switch (c) {
            case '\n' -> shown.append("\\n");
            case '\r' -> shown.append("\\r");
            case '\t' -> shown.append("\\t");
            default ->
                shown.append(isControl(c) ? String.format("\\u%04x", c) : Character.toString(c));
          }
        });
    return shown.toString();
  }

  /**
   * One line for each row. {@code widths} grows to fit, so that later calls line up with this one.
   */
  public static String format(List<String[]> rows, boolean[] alignRight, int[] widths) {
    for (String[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        row[i] = printable(row[i]);
        widths[i] = Math.max(widths[i], row[i].length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (String[] row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.length; i++) {
        String padding = " ".repeat(widths[i] - row[i].length());
        line.append(i == 0 ? "" : "  ").append(alignRight[i] ? padding + row[i] : row[i] + padding);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  private static boolean isControl(int c) {
    boolean reordersText = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return Character.isISOControl(c) || reordersText || Character.getType(c) == Character.SURROGATE;
  }
}
