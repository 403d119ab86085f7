package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidetable.internal.format.cells.NumberArray;
import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.json.FieldTree.Field;
import dev.tidetable.internal.format.json.FieldTree.Use;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the kinds of value in each new column of some events. A broken event has no vote. */
public final class TypeSurvey {

  private final FieldTree fields;
  private final Set<String> known;
  private final int room;
  private final Map<String, TypeVotes> ofEvent = new LinkedHashMap<>();
  private final NumberArray array = new NumberArray();
  private int rowsOfEvent;

  /** A survey of the columns that {@code fields} reads, other than the known ones. */
  TypeSurvey(FieldTree fields, Set<String> known, Envelope envelope) {
    this.fields = fields;
    this.known = known;
    this.room = envelope.maxColumns() - known.size();
  }

  /**
   * The types of all columns in the first 1,000 events, read or not, in the order of first sight,
   * then the others of the schema in {@code options}. The time field is not among them, nor is a
   * column that is only ever null, unless {@code wanted} requires it. A string votes for the type
   * time only if it is a date and time in ISO 8601.
   */
  public static Schema infer(
      ReadOptions options, Columns wanted, Envelope envelope, EventBytes sample) {
    Map<String, TypeVotes> votes = votes(options, envelope, sample);
    Schema given = options.schema();
    for (String name : given.names()) {
      if (envelope.holds(name) && !name.equals(options.time())) {
        votes.putIfAbsent(name, new TypeVotes());
      }
    }
    Set<String> required = Set.copyOf(wanted.names());
    Map<String, ColumnType> types = new LinkedHashMap<>();
    votes.forEach((name, vote) -> {
      Set<ColumnType> allowed = wanted.types(name);
      boolean isGiven = given.has(name) && TypeVotes.allows(allowed, given.type(name));
      ColumnType type = isGiven ? given.type(name) : vote.winner(allowed);
      if (type != null || given.has(name) || required.contains(name)) {
        types.put(name, type == null ? TypeVotes.withoutEvidence(allowed) : type);
      }
    });
    return Schema.of(List.copyOf(types.keySet()), List.copyOf(types.values()));
  }

  /** The columns that the first 1,000 events of a file name, with a value or not. */
  public static Set<String> names(EventBytes sample) {
    return votes(ReadOptions.DEFAULTS, Envelope.FILE, sample).keySet();
  }

  /** Of every column in the first 1,000 events, in the order of first sight. */
  static Map<String, TypeVotes> votes(ReadOptions options, Envelope envelope, EventBytes sample) {
    return new TypeSurvey(
            new FieldTree(envelope, Columns.all(), options.time()), Set.of(), envelope)
        .count(sample);
  }

  /** Counts one event alone, for {@link #ofEvent}. Gives the reason to reject it, or null. */
  @Nullable String read(EventParser parser, EventBytes events, int event) {
    ofEvent.clear();
    rowsOfEvent = 0;
    return parser.parse(events, event, this::readRow);
  }

  /** The votes of the event last read, in the order of first sight. */
  Map<String, TypeVotes> ofEvent() {
    return ofEvent;
  }

  private Map<String, TypeVotes> count(EventBytes events) {
    EventParser parser = new EventParser();
    Map<String, TypeVotes> all = new LinkedHashMap<>();
    for (int event = 0; event < Math.min(events.size(), TypeVotes.SAMPLE_SIZE); event++) {
      if (read(parser, events, event) == null && fitsBeside(all)) {
        ofEvent.forEach((column, votes) -> votesIn(all, column).addAll(votes));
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

  private void readRow(JsonParser parser) throws IOException {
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
          throw new TidetableException("the columns are past the limit of 10,000");
        }
      }
      parser.skipChildren();
    }
  }

  private static TypeVotes votesIn(Map<String, TypeVotes> votes, String column) {
    return votes.computeIfAbsent(column, unused -> new TypeVotes());
  }

  private void vote(JsonParser parser, TypeVotes votes) throws IOException {
    switch (parser.currentToken()) {
      case VALUE_NULL -> {}
      case VALUE_TRUE, VALUE_FALSE -> votes.add(ColumnType.BOOLEAN);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> votes.addNumber(parser.getText(), false);
      case START_ARRAY -> votes.addArray(array.read(parser));
      default -> vote(parser.getText(), votes);
    }
  }

  private static void vote(String text, TypeVotes votes) {
    switch (Spelled.by(text)) {
      case WHOLE_NUMBER, FRACTION, NON_FINITE -> votes.addNumber(text, true);
      case TIME -> votes.add(ColumnType.TIME);
      case OTHER -> votes.add(ColumnType.TEXT);
    }
  }
}
