package dev.tidetable.internal.format.json.file;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.lines.ChunkReader;
import dev.tidetable.internal.format.lines.LineTooLong;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;

/** An array of objects, or objects one after another, laid out in any way and of any length. */
final class DocumentEvents implements Events {
  /** One more than in an event, for the array around them. */
  private static final int MAX_DEPTH = 65;

  private final Recorder text;
  private final JsonParser parser;
  private final boolean live;

  DocumentEvents(Reader reader, boolean live) throws IOException {
    this.live = live;
    text = new Recorder(reader);
    parser =
        new JsonFactoryBuilder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(
                StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build()
            .createParser(text);
  }

  @Override
  public List<Event> next() throws IOException {
    List<Event> events = new ArrayList<>();
    try {
      for (long size = 0; events.size() < TypeVotes.SAMPLE_SIZE && size < 4 * ChunkReader.SIZE; ) {
        JsonToken token = parser.nextToken();
        if (token == null) {
          break;
        }
        boolean outermost =
            token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                    && parser.getParsingContext().getNestingDepth() == 1);
        if (!outermost) {
          events.add(event());
          size += events.get(events.size() - 1).text().length();
          if (live && !text.ready()) {
            break;
          }
        }
      }
    } catch (StreamConstraintsException e) {
      boolean deep = parser.getParsingContext().getNestingDepth() >= MAX_DEPTH;
      throw broken(deep ? "the nesting is past the limit of 64 levels" : e.getOriginalMessage(), e);
    } catch (JsonProcessingException e) {
      String first = e.getOriginalMessage().split("[(\n]", 2)[0].strip();
      throw broken("not valid JSON: " + Grid.printable(first), e);
    }
    return events;
  }

  @Override
  public long line() {
    return parser.currentLocation().getLineNr();
  }

  private Event event() throws IOException {
    JsonLocation start = parser.currentTokenLocation();
    parser.skipChildren().finishToken();
    long end = parser.currentLocation().getCharOffset();
    return new Event(start.getLineNr(), text.take(start.getCharOffset(), end));
  }

  private TidetableException broken(String reason, Exception cause) {
    return new TidetableException(
        "line " + line() + ", column " + parser.currentLocation().getColumnNr() + ": " + reason,
        cause);
  }

  /** Keeps what the parser has read since the last event, so that numbers keep their digits. */
  private static final class Recorder extends Reader {
    private final Reader reader;
    private final StringBuilder kept = new StringBuilder();
    private long keptFrom;
    private int taken;

    Recorder(Reader reader) {
      this.reader = reader;
    }

    String take(long from, long to) {
      taken = (int) Math.min(kept.length(), to - keptFrom);
      return kept.substring((int) (from - keptFrom), taken);
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
      kept.delete(0, taken);
      keptFrom += taken;
      taken = 0;
      if (kept.length() > LineTooLong.LIMIT + ChunkReader.SIZE) {
        throw new TidetableException(
            "an object is past the limit of 16 MB; the rows must be the items of an outermost"
                + " array");
      }
      int count = reader.read(target, offset, length);
      kept.append(target, offset, Math.max(count, 0));
      return count;
    }

    @Override
    public boolean ready() throws IOException {
      return reader.ready();
    }

    @Override
    public void close() {}
  }
}
