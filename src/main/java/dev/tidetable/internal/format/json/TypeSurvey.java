package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.json.FieldTree.Field;
import dev.tidetable.internal.format.json.FieldTree.Use;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Counts the kinds of value in each new column of some events. A broken event has no vote. */
final class TypeSurvey implements EventParser.RowReader {
  static final String TOO_MANY_COLUMNS = "the columns are past the limit of 10,000";

  private final FieldTree fields;
  private final Set<String> known;
  private final int room;
  private final Map<String, TypeVotes> ofEvent = new LinkedHashMap<>();
  private int rowsOfEvent;

  /** A survey of the columns that {@code fields} reads, other than the known ones. */
  TypeSurvey(FieldTree fields, Set<String> known, int maxColumns) {
    this.fields = fields;
    this.known = known;
    this.room = maxColumns - known.size();
  }

  /** The votes of the events from {@code from} up to {@code to}, in the order of first sight. */
  Map<String, TypeVotes> count(EventParser parser, EventBytes events, int from, int to) {
    Map<String, TypeVotes> all = new LinkedHashMap<>();
    for (int event = from; event < to; event++) {
      ofEvent.clear();
      rowsOfEvent = 0;
      if (parser.parse(events, event, this) == null && fitsBeside(all)) {
        for (Map.Entry<String, TypeVotes> column : ofEvent.entrySet()) {
          votesIn(all, column.getKey()).addAll(column.getValue());
        }
      }
    }
    return all;
  }

  private boolean fitsBeside(Map<String, TypeVotes> all) {
    int count = all.size();
    for (String column : ofEvent.keySet()) {
      count += all.containsKey(column) ? 0 : 1;
    }
    return count <= room;
  }

  @Override
  public void readRow(JsonParser parser) throws IOException {
    readObject(parser, fields.root());
    CellLimit.require(++rowsOfEvent, known.size() + ofEvent.size());
  }

  private void readObject(JsonParser parser, Field parent) throws IOException {
    Field field = fields.next(parser, parent, null);
    for (; field != null; field = fields.next(parser, parent, field)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        if (field.readsInside) {
          readObject(parser, field);
        }
      } else if (field.use == Use.CELL && !known.contains(field.column)) {
        vote(parser, votesIn(ofEvent, field.column));
        if (ofEvent.size() > room) {
          throw new TidetableException(TOO_MANY_COLUMNS);
        }
      }
      parser.skipChildren();
    }
  }

  private static TypeVotes votesIn(Map<String, TypeVotes> votes, String column) {
    return votes.computeIfAbsent(column, unused -> new TypeVotes());
  }

  private static void vote(JsonParser parser, TypeVotes votes) throws IOException {
    switch (parser.currentToken()) {
      case VALUE_NULL -> {}
      case VALUE_TRUE, VALUE_FALSE -> votes.add(ColumnType.BOOLEAN);
      case VALUE_NUMBER_FLOAT -> votes.add(ColumnType.DOUBLE);
      // A whole number past 64 bits is an id more often than a quantity.
      case VALUE_NUMBER_INT ->
          votes.add(
              parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                  ? ColumnType.TEXT
                  : ColumnType.LONG);
      case VALUE_STRING -> vote(Spelled.by(parser.getText()), votes);
      default -> votes.add(ColumnType.TEXT);
    }
  }

  private static void vote(Spelled string, TypeVotes votes) {
    switch (string) {
      case WHOLE_NUMBER, DECIMAL -> votes.addQuotedNumber(string == Spelled.WHOLE_NUMBER);
      case NON_FINITE -> votes.add(ColumnType.DOUBLE);
      case TIME -> votes.add(ColumnType.TIME);
      case OTHER -> votes.add(ColumnType.TEXT);
    }
  }
}
