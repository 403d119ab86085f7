package dev.tidetable.internal.format.lines;

import java.util.Arrays;

/**
 * Whole lines of a file: {@code text} from 0 to {@code length}.
 *
 * @param last whether the file ends here
 */
public record TextChunk(char[] text, int length, boolean last) {
  /** Where the line starts that lies {@code count} lines after the one at {@code offset}. */
  public int skipLines(int offset, long count) {
    int at = offset;
    for (long line = 0; line < count && at < length; line++) {
      at = endOfLine(at);
      boolean crlf = at + 1 < length && text[at] == '\r' && text[at + 1] == '\n';
      at = Math.min(length, at + (crlf ? 2 : 1));
    }
    return at;
  }

  /** Where the text of the line at {@code offset} ends. */
  public int endOfLine(int offset) {
    int at = offset;
    while (at < length && text[at] != '\n' && text[at] != '\r') {
      at++;
    }
    return at;
  }

  /** The lines between two offsets, without the last line break. */
  public String lines(int from, int to) {
    int end = to;
    while (end > from && (text[end - 1] == '\n' || text[end - 1] == '\r')) {
      end--;
    }
    return new String(text, from, end - from);
  }

  /** A copy of the lines from {@code offset} on. */
  public TextChunk from(int offset) {
    return new TextChunk(Arrays.copyOfRange(text, offset, length), length - offset, last);
  }

  /** A copy of these lines and those that follow. */
  public TextChunk join(TextChunk next) {
    char[] both = Arrays.copyOf(text, length + next.length);
    System.arraycopy(next.text, 0, both, length, next.length);
    return new TextChunk(both, both.length, next.last);
  }
}
