package dev.tidetable.internal.format.json;

import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a decoder fills. Each has its type from the function, else from the schema, else
 * from the majority of its values.
 */
final class JsonColumns {
  private static final int CELL_BYTES = Long.BYTES + 1;

  private final ReadOptions options;
  private final Columns wanted;
  private final Envelope envelope;
  private final TimeParser times;
  private final Map<String, FittedColumn> typed = new LinkedHashMap<>();

  /** Those that every table has, whether or not an event does. */
  private final Set<String> promised = new HashSet<>();

  private final long maxCells = Runtime.getRuntime().maxMemory() / 4 / CELL_BYTES;
  private Schema lastSchema = Schema.EMPTY;

  JsonColumns(ReadOptions options, Columns wanted, Envelope envelope, TimeParser times) {
    this.options = options;
    this.wanted = wanted;
    this.envelope = envelope;
    this.times = times;
    promised.addAll(wanted.names());
    for (String name : options.schema().names()) {
      if (wanted.reads(name) && isInBody(name)) {
        promised.add(name);
        add(name, new TypeVotes());
      }
    }
  }

  /** The most columns that the body can fill. */
  int limit() {
    return Schema.MAX_COLUMNS - (envelope == Envelope.RECORD ? 1 : 0);
  }

  int count() {
    return typed.size();
  }

  Set<String> names() {
    return typed.keySet();
  }

  @Nullable FittedColumn get(String name) {
    return typed.get(name);
  }

  /** Whether a column of this name would be filled from a field. */
  boolean isInBody(String name) {
    return envelope.columnOf(name).equals(name) && !name.equals(options.time());
  }

  /** The type that a column is to have, or null if it has none yet and can wait for one. */
  @Nullable ColumnType typeOf(String name, TypeVotes votes) {
    Set<ColumnType> allowed = wanted.types(name);
    if (options.schema().has(name) && allowed.contains(options.schema().type(name))) {
      return options.schema().type(name);
    }
    ColumnType winner = votes.winner(allowed);
    return winner == null && promised.contains(name) ? TypeVotes.withoutEvidence(allowed) : winner;
  }

  void add(String name, TypeVotes votes) {
    ColumnType type = typeOf(name, votes);
    if (type != null) {
      typed.put(name, new FittedColumn(name, type, wanted.types(name), times));
    }
  }

  void start(int expectedRows) {
    requireRoom(expectedRows);
    for (FittedColumn column : typed.values()) {
      column.start(expectedRows);
    }
  }

  void requireRoom(int rowCount) {
    if ((long) rowCount * (typed.size() + 2) > maxCells) {
      throw new TidetableException(
          "the rows and columns of the events read at once are past the limit of the heap; read"
              + " fewer columns, or raise -Xmx");
    }
  }

  void takeBack(int row) {
    for (FittedColumn column : typed.values()) {
      column.takeBack(row);
    }
  }

  /** Ends the batch. A column that only rejected events have had is left out. */
  Timetable build(TimeColumn rowTimes) {
    for (String name : wanted.names()) {
      if (!typed.containsKey(name) && isInBody(name)) {
        add(name, new TypeVotes());
      }
    }
    List<String> names = new ArrayList<>(typed.size());
    List<ColumnType> types = new ArrayList<>(typed.size());
    List<Column> columns = new ArrayList<>(typed.size());
    for (Map.Entry<String, FittedColumn> entry : typed.entrySet()) {
      if (entry.getValue().isUsed() || promised.contains(entry.getKey())) {
        names.add(entry.getKey());
        types.add(entry.getValue().type());
        columns.add(entry.getValue().build(rowTimes.size()));
      }
    }
    Schema schema = Schema.of(names, types);
    // Later steps compare schemas batch by batch, and the same object compares at once.
    lastSchema = schema.equals(lastSchema) ? lastSchema : schema;
    Timetable table = Timetable.of(rowTimes, lastSchema, columns);
    String time = options.time();
    return time != null && promised.contains(time) && envelope.columnOf(time).equals(time)
        ? table.with(time, rowTimes)
        : table;
  }
}
