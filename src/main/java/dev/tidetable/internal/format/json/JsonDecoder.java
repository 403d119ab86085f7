package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.json.FieldTree.Field;
import dev.tidetable.internal.format.json.FieldTree.Use;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.io.TextCache;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.EventRows;
import dev.tidetable.internal.spi.EventRows.BadEvent;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSON events into columns, one batch after another. An event is an object, which is a row,
 * or an array of objects. One that is broken, or has a value that does not fit a column that is
 * read, is rejected whole and leaves no trace.
 *
 * <p>A later table can have more columns than an earlier one, and doubles where that had whole
 * numbers. Types never change otherwise. An instance serves one thread.
 */
public final class JsonDecoder {
  private static final int TEXT_CACHE_BITS = 13;

  private final @Nullable String timeField;
  private final TimeParser timeParser;
  private final FieldTree fields;
  private final JsonColumns columns;
  private final EventParser eventParser = new EventParser();
  private final EventParser.RowReader rowReader = this::readRow;
  private final TextCache texts = new TextCache(TEXT_CACHE_BITS);

  private ColumnBuilder times = new ColumnBuilder(ColumnType.TIME, 0);
  private int[] eventOfRow = {};
  private int row;
  private int firstRow;
  private int rowsWanted;
  private int event;
  private long eventNanos;
  private long rowNanos;
  private long latestNanos;
  private boolean metNewColumn;

  /**
   * A decoder that delivers the columns that {@code wanted} reads.
   *
   * @param options its {@code schema} has the types known so far. Its {@code time} names the field
   *     that has the rows' times, which is then no column; without one, rows have their event's
   * @param wanted the columns that it names, and those of the schema that it reads, are in every
   *     table, missing where an event lacks them
   * @param timeParser reads the rows' times and any other column of times
   */
  public JsonDecoder(
      ReadOptions options, Columns wanted, Envelope envelope, TimeParser timeParser) {
    this.timeField = options.time();
    this.timeParser = timeParser;
    this.fields = new FieldTree(envelope, wanted, timeField);
    this.columns = new JsonColumns(options, wanted, envelope, timeParser);
  }

  /**
   * The types of all columns in the first 1,000 events, read or not, in the order of first sight,
   * then the others of the schema in {@code options}. The time field is not among them, nor is a
   * column that is only ever null, unless {@code wanted} names it. A string votes for the type time
   * only if it is a date and time in ISO 8601.
   */
  public static Schema infer(
      ReadOptions options, Columns wanted, Envelope envelope, EventBytes sample) {
    JsonColumns rules = new JsonColumns(options, wanted, envelope, new TimeParser(options));
    FieldTree allFields = new FieldTree(envelope, Columns.all(), options.time());
    Map<String, TypeVotes> votes =
        new TypeSurvey(allFields, Set.of(), rules.limit())
            .count(new EventParser(), sample, 0, Math.min(sample.size(), TypeVotes.SAMPLE_SIZE));
    for (String name : options.schema().names()) {
      if (rules.isInBody(name)) {
        votes.putIfAbsent(name, new TypeVotes());
      }
    }
    List<String> names = new ArrayList<>();
    List<ColumnType> types = new ArrayList<>();
    for (Map.Entry<String, TypeVotes> column : votes.entrySet()) {
      ColumnType type = rules.typeOf(column.getKey(), column.getValue());
      if (type != null) {
        names.add(column.getKey());
        types.add(type);
      }
    }
    return Schema.of(names, types);
  }

  /**
   * The rows of a batch.
   *
   * @param latest an event with a row later than this is rejected; Long.MAX_VALUE for no limit
   */
  public EventRows decode(EventBytes events, long latest) {
    return decode(events, latest, false);
  }

  /** As {@link #decode}, of as many events as the heap holds with ease, and at least of one. */
  public EventRows decodeFirst(EventBytes events, long latest) {
    return decode(events, latest, true);
  }

  private EventRows decode(EventBytes events, long latest, boolean endsWhenFull) {
    latestNanos = latest;
    row = 0;
    rowsWanted = endsWhenFull ? CellLimit.expectedRows(events.size(), width()) : events.size();
    times = new ColumnBuilder(ColumnType.TIME, events.size());
    eventOfRow = new int[events.size()];
    columns.start(rowsWanted);
    List<BadEvent> bad = new ArrayList<>();
    int surveyedTo = 0;
    for (event = 0; event < events.size() && !(endsWhenFull && isFull()); event++) {
      String reason = readEvent(events);
      if (reason != null && metNewColumn && event >= surveyedTo) {
        surveyedTo = Math.min(events.size(), event + TypeVotes.SAMPLE_SIZE);
        new TypeSurvey(fields, columns.names(), columns.limit())
            .count(eventParser, events, event, surveyedTo)
            .forEach(columns::add);
        if (endsWhenFull && isFull()) {
          // The new columns would widen every row so far, so they begin the next batch.
          break;
        }
        rowsWanted = endsWhenFull ? CellLimit.expectedRows(events.size(), width()) : rowsWanted;
        columns.requireRoom(rowsWanted);
        reason = readEvent(events);
      }
      if (reason != null) {
        bad.add(new BadEvent(event, reason));
      }
    }
    Timetable table = columns.build((TimeColumn) times.build());
    return new EventRows(
        table, row == eventOfRow.length ? eventOfRow : Arrays.copyOf(eventOfRow, row), bad, event);
  }

  private int width() {
    return columns.count();
  }

  private boolean isFull() {
    return CellLimit.fillsBatch(row, width());
  }

  /** Adds the rows of the current event and gives null, or adds none and gives the reason. */
  private @Nullable String readEvent(EventBytes events) {
    firstRow = row;
    eventNanos = timeField == null ? events.nanos(event) : TimeParser.NONE;
    metNewColumn = false;
    String reason = eventParser.parse(events, event, rowReader);
    if (reason == null && !metNewColumn) {
      return null;
    }
    // A full heap is no fault of the event, so it stops the reading and rejects nothing.
    columns.requireRoom(rowsWanted);
    boolean severalRows = row - firstRow > 1;
    row = firstRow;
    times.truncate(row);
    columns.takeBack(row);
    // Only an event that is otherwise sound sets off a survey. A column still new after that has
    // found no room.
    metNewColumn = reason == null;
    return reason != null
        ? reason
        : TypeSurvey.TOO_MANY_COLUMNS + (severalRows ? ", or " + CellLimit.REASON : "");
  }

  private void readRow(JsonParser parser) throws IOException {
    rowNanos = eventNanos;
    readObject(parser, fields.root());
    if (rowNanos == TimeParser.NONE) {
      throw new TidetableException(
          "no time in the field " + Grid.quoted(String.valueOf(timeField)));
    }
    if (rowNanos > latestNanos) {
      throw new TidetableException(EventRows.tooFarAhead(rowNanos));
    }
    if (row > firstRow) {
      CellLimit.require(row - firstRow + 1, width());
    }
    if (row == eventOfRow.length) {
      rowsWanted = row * 2;
      columns.requireRoom(rowsWanted);
      eventOfRow = Arrays.copyOf(eventOfRow, rowsWanted);
    }
    times.addBits(rowNanos);
    eventOfRow[row++] = event;
  }

  private void readObject(JsonParser parser, Field parent) throws IOException {
    Field field = null;
    while ((field = fields.next(parser, parent, field)) != null) {
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT) {
        readNested(parser, field);
      } else if (field.use == Use.CELL) {
        readCell(parser, token, field);
      } else if (field.use == Use.TIME) {
        readTime(parser, token, field);
      } else if (token == JsonToken.START_ARRAY) {
        parser.skipChildren();
      }
    }
  }

  private void readNested(JsonParser parser, Field field) throws IOException {
    if (field.named) {
      throw new TidetableException(
          "column " + Grid.quoted(field.column) + " holds single values, not an object");
    }
    if (field.readsInside) {
      readObject(parser, field);
    } else {
      parser.skipChildren();
    }
  }

  private void readTime(JsonParser parser, JsonToken token, Field field) throws IOException {
    try {
      if (rowNanos != TimeParser.NONE) {
        throw new TidetableException("it is given twice");
      }
      if (token == JsonToken.VALUE_STRING || token.isNumeric()) {
        // A number is read from its digits, since a double has too few for nanoseconds.
        rowNanos =
            timeParser.parse(
                parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
      } else {
        parser.skipChildren();
      }
    } catch (TidetableException e) {
      throw new TidetableException(
          "the time field " + Grid.quoted(field.column) + ": " + e.getMessage(), e);
    }
  }

  private void readCell(JsonParser parser, JsonToken token, Field field) throws IOException {
    FittedColumn cells = field.cells;
    if (cells == null) {
      cells = columns.get(field.column);
      if (cells == null) {
        metNewColumn |= token != JsonToken.VALUE_NULL;
        parser.skipChildren();
        return;
      }
      field.cells = cells;
    }
    cells.moveTo(row);
    ColumnType type = cells.type();
    if (token == JsonToken.VALUE_NUMBER_INT
        && type.isNumber()
        && parser.getTextLength() <= FittedColumn.SAFE_DIGITS) {
      cells.addLong(parser.getLongValue());
    } else if (token == JsonToken.VALUE_NUMBER_FLOAT
        && type.isNumber()
        && Double.isFinite(parser.getDoubleValue())) {
      cells.addDouble(parser.getDoubleValue());
    } else if (token == JsonToken.VALUE_TRUE || token == JsonToken.VALUE_FALSE) {
      cells.addBoolean(token == JsonToken.VALUE_TRUE);
    } else if (token == JsonToken.VALUE_NULL) {
      cells.addMissing();
    } else if (token == JsonToken.START_ARRAY) {
      readArray(parser, cells);
    } else {
      readText(parser, cells);
    }
  }

  private void readArray(JsonParser parser, FittedColumn cells) throws IOException {
    if (cells.type() != ColumnType.TEXT) {
      throw cells.misfit("an array");
    }
    cells.addText(eventParser.arrayText(parser));
  }

  private void readText(JsonParser parser, FittedColumn cells) throws IOException {
    char[] chars = parser.getTextCharacters();
    if (cells.type() == ColumnType.TIME) {
      cells.addTime(chars, parser.getTextOffset(), parser.getTextLength());
    } else {
      cells.addText(texts.of(chars, parser.getTextOffset(), parser.getTextLength()));
    }
  }
}
