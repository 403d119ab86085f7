package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A schema as a JSON object of names and types, in order. */
public final class SchemaJson {
  private static final String FORM =
      "a schema is one JSON object of names and types, such as {\"temp\": \"double\"}";

  private SchemaJson() {}

  /** One column a line, with no line end after the last brace. */
  public static String write(Schema schema) {
    ByteSink out = new ByteSink().put('{');
    for (int i = 0; i < schema.size(); i++) {
      JsonEncoder.putString(schema.name(i), out.putUtf8(i == 0 ? "\n  " : ",\n  "));
      JsonEncoder.putString(schema.type(i).toString(), out.putUtf8(": "));
    }
    return out.putUtf8(schema.size() == 0 ? "}" : "\n}").toString();
  }

  /** Reads what {@link #write} gives. An entry {@code "timestamp": "time"} is allowed and idle. */
  public static Schema parse(String json) {
    List<String> names = new ArrayList<>();
    List<ColumnType> types = new ArrayList<>();
    try (JsonParser parser = new JsonFactory().createParser(json.replaceFirst("^\uFEFF", ""))) {
      require(parser.nextToken() == JsonToken.START_OBJECT);
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        require(parser.nextToken() == JsonToken.VALUE_STRING);
        ColumnType type = typeNamed(parser.getText(), name);
        if (type != ColumnType.TIME || !name.equals(Timetable.TIMESTAMP)) {
          names.add(name);
          types.add(type);
        }
      }
      require(parser.nextToken() == null);
    } catch (IOException e) {
      throw new TidetableException("the schema is " + Framing.describe(e) + "; " + FORM, e);
    }
    return Schema.of(names, types);
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new TidetableException(FORM);
    }
  }

  private static ColumnType typeNamed(String name, String column) {
    try {
      return ColumnType.parse(name);
    } catch (TidetableException e) {
      throw new TidetableException(
          "column " + Grid.quoted(column) + " of the schema: " + e.getMessage(), e);
    }
  }
}
