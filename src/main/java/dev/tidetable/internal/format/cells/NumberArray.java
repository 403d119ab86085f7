package dev.tidetable.internal.format.cells;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a JSON array of numbers as doubles. An instance serves one thread. */
public final class NumberArray {
  /** What an array turned out to be. */
  public enum Kind {
    EMPTY,
    DOUBLES,
    /** Numbers, of which some have more digits after the point than a double holds. */
    ROUNDED,
    /** An array with something that is no number, or with a whole number that would change. */
    OTHER,
    /** Text that is no JSON array. */
    NONE
  }

  /** Apart, so that a CSV file with no array never loads the parser. */
  private static final class Json {
    static final JsonFactory FACTORY =
        new JsonFactoryBuilder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
  }

  private double[] values = {};
  private int size;
  private boolean rounded;
  private @Nullable String stray;

  /** Whether JSON's text stands for a double that has no digits. */
  public static boolean isNonFinite(String text) {
    return text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
  }

  /** Reads the array whose start the parser is at, to its end. */
  public Kind read(JsonParser parser) throws IOException {
    size = 0;
    rounded = false;
    stray = null;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (stray == null && !readItem(parser)) {
        stray = parser.currentToken().isStructStart() ? "a nested value" : describe(parser);
      }
      parser.skipChildren();
    }
    return stray != null
        ? Kind.OTHER
        : rounded ? Kind.ROUNDED : size > 0 ? Kind.DOUBLES : Kind.EMPTY;
  }

  /** Reads an array's JSON text. */
  public Kind read(String text) {
    if (text.startsWith("[") && text.endsWith("]")) {
      try (JsonParser parser = Json.FACTORY.createParser(text)) {
        parser.nextToken();
        Kind kind = read(parser);
        return parser.nextToken() == null ? kind : Kind.NONE;
      } catch (IOException notJson) {
        return Kind.NONE;
      }
    }
    return Kind.NONE;
  }

  /** Adds the array last read, or throws why it is none of doubles. */
  public void addTo(ColumnBuilder cells) {
    if (stray != null) {
      throw new TidetableException(
          "an array of doubles cannot hold " + stray + "; make the column text with --schema");
    }
    cells.addDoubleArray(values, 0, size);
  }

  private boolean readItem(JsonParser parser) throws IOException {
    double value = parser.currentToken().isNumeric() ? parser.getDoubleValue() : Double.NaN;
    if (!Double.isFinite(value)) {
      if (!isNonFinite(parser.getText())) {
        return false;
      }
      value = Double.parseDouble(parser.getText());
    } else if (parser.getTextLength() > Rounding.SAFE_DIGITS
        && Rounding.changes(
            parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength(), value)) {
      if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
        return false;
      }
      rounded = true;
    }
    if (size == values.length) {
      values = Arrays.copyOf(values, Math.max(16, 2 * size));
    }
    values[size++] = value;
    return true;
  }

  private static String describe(JsonParser parser) throws IOException {
    return parser.currentToken() == JsonToken.VALUE_NULL ? "null" : Grid.quoted(parser.getText());
  }
}
