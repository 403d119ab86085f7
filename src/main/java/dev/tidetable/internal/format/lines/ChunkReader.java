package dev.tidetable.internal.format.lines;

import dev.tidetable.internal.format.cells.TypeVotes;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Cuts text into chunks at line breaks, so that several threads can parse it. */
public final class ChunkReader {
  /** The characters in a chunk, unless one line has more. */
  public static final int SIZE = 1 << 18;

  private static final int HEAD_LINES = TypeVotes.SAMPLE_SIZE + 200;
  private static final int LONGEST_HEAD = 4 * SIZE;

  private final Reader reader;
  private final boolean live;
  private final ArrayDeque<char[]> spare = new ArrayDeque<>();
  private char[] buffer = new char[SIZE];
  private int filled;
  private boolean ended;

  /** If {@code live}, a chunk has the lines that are there, and does not wait to be full. */
  public ChunkReader(Reader reader, boolean live) {
    this.reader = reader;
    this.live = live;
  }

  public boolean isLive() {
    return live;
  }

  /** The next lines, or null after the last chunk, which may be empty. */
  public @Nullable TextChunk next() throws IOException {
    if (ended) {
      return null;
    }
    int cut = 0;
    while (cut == 0 && !ended) {
      if (filled == buffer.length) {
        grow();
      }
      int count = reader.read(buffer, filled, Math.min(SIZE, buffer.length - filled));
      ended = count < 0;
      filled += Math.max(count, 0);
      if (ended) {
        cut = filled;
      } else if (filled == buffer.length || (live && !reader.ready())) {
        cut = afterLastBreak();
      }
    }
    TextChunk chunk = new TextChunk(buffer, cut, ended);
    if (cut > LineTooLong.LIMIT && chunk.endOfLine(0) > LineTooLong.LIMIT) {
      throw new LineTooLong();
    }
    filled -= cut;
    if (!ended) {
      buffer = filled < SIZE && !spare.isEmpty() ? spare.pop() : new char[Math.max(SIZE, filled)];
      System.arraycopy(chunk.text(), cut, buffer, 0, filled);
    }
    return chunk;
  }

  /** The first chunk, made long enough to show what the file holds unless that means waiting. */
  public TextChunk head() throws IOException {
    TextChunk head = Objects.requireNonNull(next());
    while (!live
        && !head.last()
        && head.length() < LONGEST_HEAD
        && head.skipLines(0, HEAD_LINES) == head.length()) {
      head = extend(head);
    }
    return head;
  }

  /** A chunk, which must be the latest and not the last, together with the next. */
  public TextChunk extend(TextChunk chunk) throws IOException {
    return chunk.join(Objects.requireNonNull(next()));
  }

  /** Takes back a chunk that nothing uses any more. */
  public void recycle(TextChunk chunk) {
    if (chunk.text().length == SIZE) {
      spare.push(chunk.text());
    }
  }

  private void grow() {
    int most = LineTooLong.LIMIT + "\r\n".length();
    if (buffer.length >= most) {
      throw new LineTooLong();
    }
    buffer = Arrays.copyOf(buffer, Math.min(most, 2 * buffer.length));
  }

  /** A carriage return at the very end may be the first half of a line break. */
  private int afterLastBreak() {
    int at = filled;
    while (at > 0 && buffer[at - 1] != '\n' && (buffer[at - 1] != '\r' || at == filled)) {
      at--;
    }
    return at;
  }
}
