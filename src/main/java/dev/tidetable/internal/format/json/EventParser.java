package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of one event after another with a single Jackson parser, since making one costs as
 * much as parsing a small event. The parser's input ends where the current event does, so broken
 * events can never join into one that looks valid.
 */
final class EventParser {
  static final int MAX_DEPTH = 64;

  private static final String NOT_AN_OBJECT =
      "not a JSON object; a topic of bare values is read with --value-type";

  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          // The hash has a random seed, so an overflow would reject sound events by chance.
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          // Python writes NaN and Infinity bare.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  /** Reads the object whose start the parser is at, to its end. */
  interface RowReader {
    /** A TidetableException rejects the event. */
    void readRow(JsonParser parser) throws IOException;
  }

  private final Feed feed = new Feed();
  private @Nullable JsonParser open;

  /** Passes each row of an event to {@code rows}. Gives the reason to reject it, or null. */
  @Nullable String parse(EventBytes events, int event, RowReader rows) {
    byte[] bytes = events.array(event);
    int start = events.start(event);
    int end = events.end(event);
    if (end - start > EventBytes.MAX_BYTES) {
      return "an event of " + (end - start) + " bytes is past the limit of 16 MB";
    }
    try {
      if (open == null) {
        open = FACTORY.createParser(feed);
      }
      feed.serve(bytes, Framing.startOfJson(bytes, start, end), end);
      readRows(open, rows);
      if (!feed.onlySpaceFrom(feed.position - open.releaseBuffered(feed.discard))) {
        throw new TidetableException("not valid JSON: more follows the end of the first value");
      }
      return null;
    } catch (IOException | TidetableException e) {
      restart();
      return Framing.explain(bytes, start, end, e);
    }
  }

  private static void readRows(JsonParser parser, RowReader rows) throws IOException {
    JsonToken first;
    try {
      first = parser.nextToken();
    } catch (JsonParseException e) {
      throw new TidetableException(NOT_AN_OBJECT, e);
    }
    if (first == JsonToken.START_OBJECT) {
      rows.readRow(parser);
    } else if (first == JsonToken.START_ARRAY) {
      for (int item = 1; parser.nextToken() != JsonToken.END_ARRAY; item++) {
        try {
          if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new TidetableException("it is not an object, so it cannot be a row");
          }
          rows.readRow(parser);
        } catch (TidetableException e) {
          throw new TidetableException("item " + item + " of the array: " + e.getMessage(), e);
        }
      }
    } else {
      throw new TidetableException(first == null ? "the event is empty" : NOT_AN_OBJECT);
    }
  }

  /** The JSON text of the array whose start the parser is at. The parser moves to its end. */
  String arrayText(JsonParser parser) throws IOException {
    int from = positionOf(parser) - 1;
    parser.skipChildren();
    return new String(feed.bytes, from, positionOf(parser) - from, StandardCharsets.UTF_8);
  }

  private int positionOf(JsonParser parser) {
    return feed.position - (int) (feed.served - parser.currentLocation().getByteOffset());
  }

  /** A parser that has stopped inside an event is of no more use. */
  private void restart() {
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    open = null;
    feed.served = 0;
  }

  /** The bytes of the current event, then the end of input. */
  private static final class Feed extends InputStream {
    private final OutputStream discard = OutputStream.nullOutputStream();
    private byte[] bytes = {};
    private int position;
    private int end;
    private long served;

    void serve(byte[] event, int from, int to) {
      bytes = event;
      position = from;
      end = to;
    }

    boolean onlySpaceFrom(int from) {
      return Framing.skipSpace(bytes, from, end) == end;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      if (position == end) {
        return -1;
      }
      int count = Math.min(length, end - position);
      System.arraycopy(bytes, position, target, offset, count);
      position += count;
      served += count;
      return count;
    }
  }
}
