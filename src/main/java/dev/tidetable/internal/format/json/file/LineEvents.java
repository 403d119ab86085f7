package dev.tidetable.internal.format.json.file;

import dev.tidetable.internal.format.lines.ChunkReader;
import dev.tidetable.internal.format.lines.TextChunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** JSON Lines: each line that is not blank is an event, so a broken one harms no other. */
final class LineEvents implements Events {
  private final ChunkReader chunks;
  private long line = 1;
  private boolean started;

  LineEvents(ChunkReader chunks) {
    this.chunks = chunks;
  }

  @Override
  public List<Event> next() throws IOException {
    List<Event> events = new ArrayList<>();
    while (events.isEmpty()) {
      TextChunk chunk = started ? chunks.next() : chunks.head();
      started = true;
      if (chunk == null) {
        break;
      }
      for (int at = 0; at < chunk.length(); line++) {
        int end = chunk.endOfLine(at);
        String text = chunk.lines(at, end);
        if (!text.isBlank()) {
          events.add(new Event(line, text));
        }
        at = chunk.skipLines(end, 1);
      }
      chunks.recycle(chunk);
    }
    return events;
  }

  @Override
  public long line() {
    return line;
  }
}
