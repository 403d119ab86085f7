package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidetable.internal.format.json.FieldTree.Field;
import dev.tidetable.internal.format.json.FieldTree.Use;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.io.TextCache;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.EventRows;
import dev.tidetable.internal.spi.EventRows.BadEvent;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSON events into columns, one batch after another. An event is an object, which is a row,
 * or an array of objects. One that is broken, or has a value that does not fit a column that is
 * read, is rejected whole and leaves no trace.
 *
 * <p>A later table can have more columns than an earlier one, and doubles where that had whole
 * numbers. Both are decisions of the run, which the first sound event that needs one proposes. An
 * instance serves one thread.
 */
public final class JsonDecoder {
  private static final int TEXT_CACHE_BITS = 13;

  private final @Nullable String timeField;
  private final TimeParser timeParser;
  private final Envelope envelope;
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
      ReadOptions options, Columns wanted, Envelope envelope, TimeParser timeParser, RunTypes run) {
    this.envelope = envelope;
    this.timeField = options.time();
    this.timeParser = timeParser;
    this.fields = new FieldTree(envelope, wanted, timeField);
    this.columns = new JsonColumns(options, wanted, envelope, timeParser, run);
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
    event = 0;
    while (event < events.size() && !(endsWhenFull && CellLimit.fillsBatch(row, width()))) {
      String reason = readEvent(events);
      if (reason == null && !metNewColumn && !columns.isUnsettled()) {
        event++;
        continue;
      }
      takeBack();
      // Only an event that is otherwise sound has a say in the types.
      boolean guessed = reason == null && metNewColumn;
      reason = guessed ? tryNewColumns(events) : reason;
      if (reason != null) {
        columns.endTrial();
        // Another reader may have settled a type that takes it.
        if (!(guessed && columns.learnsMore())) {
          bad.add(new BadEvent(event++, reason));
        }
      } else if (endsWhenFull && CellLimit.fillsBatch(row, width() + columns.countOnTrial())) {
        // The new columns would widen every row so far, so they begin the next batch.
        columns.endTrial();
        break;
      } else {
        columns.settle();
        rowsWanted = endsWhenFull ? CellLimit.expectedRows(events.size(), width()) : rowsWanted;
        columns.requireRoom(rowsWanted);
      }
    }
    List<String> notices = new ArrayList<>();
    Timetable table = columns.build((TimeColumn) times.build(), notices);
    int[] eventOf = row == eventOfRow.length ? eventOfRow : Arrays.copyOf(eventOfRow, row);
    return new EventRows(table, eventOf, bad, event, notices);
  }

  private int width() {
    return columns.count();
  }

  /** Adds the rows of the current event, as far as it is sound. Gives its fault, or null. */
  private @Nullable String readEvent(EventBytes events) {
    firstRow = row;
    eventNanos = timeField == null ? events.nanos(event) : TimeParser.NONE;
    metNewColumn = false;
    return eventParser.parse(events, event, rowReader);
  }

  private void takeBack() {
    // A full heap is no fault of the event, so it stops the reading and rejects nothing.
    columns.requireRoom(rowsWanted);
    row = firstRow;
    times.truncate(row);
    columns.takeBack(row);
  }

  /** Tries the current event with the types that it alone suggests. Gives its fault, or null. */
  private @Nullable String tryNewColumns(EventBytes events) {
    TypeSurvey survey = new TypeSurvey(fields, columns.typed(), envelope);
    String reason = survey.read(eventParser, events, event);
    if (reason == null) {
      columns.guess(survey.ofEvent());
      reason = readEvent(events);
      takeBack();
    }
    return reason;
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
      CellLimit.require(row - firstRow + 1, columns.typed().size());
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
    if (cells != null) {
      cells.moveTo(row);
    } else if ((cells = columns.get(field.column)) != null) {
      field.cells = cells;
      cells.moveTo(row);
    } else if ((cells = columns.onTrial(field.column)) != null) {
      cells.moveTo(row - firstRow);
    } else {
      metNewColumn |= token != JsonToken.VALUE_NULL;
      parser.skipChildren();
      return;
    }
    ColumnType type = cells.type();
    if (token == JsonToken.VALUE_NUMBER_INT
        && (type == ColumnType.LONG || type == ColumnType.DOUBLE)
        && parser.getTextLength() <= FittedColumn.SAFE_DIGITS) {
      cells.addLong(parser.getLongValue());
    } else if (token == JsonToken.VALUE_NUMBER_FLOAT
        && type == ColumnType.DOUBLE
        && Double.isFinite(parser.getDoubleValue())) {
      cells.addDouble(parser.getDoubleValue(), parser);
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
    if (cells.type() == ColumnType.DOUBLE_ARRAY) {
      cells.addArray(parser);
    } else if (cells.takesAnyText()) {
      cells.addText(eventParser.arrayText(parser));
    } else {
      throw cells.misfit("an array");
    }
  }

  private void readText(JsonParser parser, FittedColumn cells) throws IOException {
    char[] chars = parser.getTextCharacters();
    if (cells.type() == ColumnType.TIME) {
      cells.addTime(chars, parser.getTextOffset(), parser.getTextLength());
    } else if (cells.type().kind() == ColumnType.Kind.DECIMAL
        && parser.currentToken().isNumeric()) {
      cells.addDecimal(chars, parser.getTextOffset(), parser.getTextLength());
    } else {
      cells.addText(texts.of(chars, parser.getTextOffset(), parser.getTextLength()));
    }
  }
}
