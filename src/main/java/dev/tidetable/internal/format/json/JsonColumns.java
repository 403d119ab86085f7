package dev.tidetable.internal.format.json;

import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.io.HeapShare;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.internal.spi.RunTypes.Decision;
import dev.tidetable.internal.spi.RunTypes.Question;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a decoder fills. Each has its type from the function, else from the schema, else
 * from the run's decision. A column is on trial during the first event that has it, so that a bad
 * event neither adds it nor settles its type.
 */
final class JsonColumns {
  private static final int CELL_BYTES = Long.BYTES + 1;

  private final ReadOptions options;
  private final Columns wanted;
  private final Envelope envelope;
  private final TimeParser times;
  private final KnownTypes run;

  /** Of all the run's columns that are read, also those that this decoder has not met. */
  private final Map<String, ColumnType> types = new HashMap<>();

  private final Map<String, FittedColumn> filled = new LinkedHashMap<>();

  // What the current event brings.
  private final Map<String, ColumnType> guesses = new LinkedHashMap<>();
  private final Map<String, FittedColumn> onTrial = new LinkedHashMap<>();
  private final Map<String, Decision> widenings = new LinkedHashMap<>();

  private final long maxCells = HeapShare.LARGEST_TABLE.bytes() / CELL_BYTES;
  private Schema lastSchema = Schema.EMPTY;
  private boolean asked;

  JsonColumns(
      ReadOptions options, Columns wanted, Envelope envelope, TimeParser times, RunTypes run) {
    this.options = options;
    this.wanted = wanted;
    this.envelope = envelope;
    this.times = times;
    this.run = new KnownTypes(run);
    for (String name : options.schema().names()) {
      if (isRead(name)) {
        types.put(name, options.schema().type(name));
        filled.put(name, column(name, options.schema().type(name)));
      }
    }
  }

  /** How many columns are filled. */
  int count() {
    return filled.size();
  }

  /** How many more the current event would fill. */
  int countOnTrial() {
    return onTrial.size();
  }

  /** The columns that have a type. */
  Set<String> typed() {
    return types.keySet();
  }

  @Nullable FittedColumn get(String name) {
    return filled.get(name);
  }

  /** A column for the current event's rows alone, or null if there is no type to try. */
  @Nullable FittedColumn onTrial(String name) {
    ColumnType type = types.getOrDefault(name, guesses.get(name));
    return type == null ? null : onTrial.computeIfAbsent(name, unused -> column(name, type));
  }

  /** Starts the current event's trial again, with types for its new columns. */
  void guess(Map<String, TypeVotes> votes) {
    endTrial();
    votes.forEach((name, vote) -> {
      ColumnType type = vote.winner(wanted.types(name));
      if (type != null) {
        guesses.put(name, type);
      }
    });
  }

  /** Whether the current event has to be read again, after {@link #settle}. */
  boolean isUnsettled() {
    return !onTrial.isEmpty() || !widenings.isEmpty();
  }

  /** Proposes what a sound event needs to the run, and follows the answer. */
  void settle() {
    List<Decision> proposed = new ArrayList<>();
    guesses.forEach((name, type) -> proposed.add(new Decision(Question.NEW_COLUMN, name, type)));
    proposed.addAll(widenings.values());
    if (!proposed.isEmpty()) {
      follow(run.propose(proposed));
    }
    for (String name : onTrial.keySet()) {
      if (types.containsKey(name)) {
        filled.put(name, column(name, types.get(name)));
      }
    }
    endTrial();
  }

  /** Asks the run for its decisions, once a batch. Gives whether there were new ones. */
  boolean learnsMore() {
    List<Decision> news = asked ? List.of() : run.propose(List.of());
    asked = true;
    follow(news);
    return !news.isEmpty();
  }

  /** Starts a batch. */
  void start(int expectedRows) {
    asked = false;
    follow(run.catchUp());
    requireRoom(expectedRows);
    for (FittedColumn column : filled.values()) {
      column.start(expectedRows);
    }
  }

  void requireRoom(int rowCount) {
    if ((long) rowCount * (filled.size() + 2) > maxCells) {
      throw new TidetableException(
          "the rows and columns of the events read at once are past the limit of the heap; read"
              + " fewer columns, or raise -Xmx");
    }
  }

  void takeBack(int row) {
    for (FittedColumn column : filled.values()) {
      column.takeBack(row);
    }
  }

  void endTrial() {
    guesses.clear();
    onTrial.clear();
    widenings.clear();
  }

  /** Ends the batch. A named column that has had no value is missing, and its type is a guess. */
  Timetable build(TimeColumn rowTimes, List<String> notices) {
    Map<String, Column> columns = new LinkedHashMap<>();
    filled.forEach((name, column) -> {
      columns.put(name, column.build(rowTimes.size()));
      column.tell(notices);
    });
    for (String name : wanted.names()) {
      if (!columns.containsKey(name) && isRead(name)) {
        ColumnType type = types.getOrDefault(name, TypeVotes.withoutEvidence(wanted.types(name)));
        columns.put(name, column(name, type).build(rowTimes.size()));
      }
    }
    List<Column> cells = List.copyOf(columns.values());
    Schema schema =
        Schema.of(List.copyOf(columns.keySet()), cells.stream().map(Column::type).toList());
    // Later steps compare schemas batch by batch, and the same object compares at once.
    lastSchema = schema.equals(lastSchema) ? lastSchema : schema;
    Timetable table = Timetable.of(rowTimes, lastSchema, cells);
    String time = options.time();
    return time != null && wanted.declared().contains(time) && envelope.holds(time)
        ? table.with(time, rowTimes)
        : table;
  }

  private boolean isRead(String name) {
    return wanted.reads(name) && envelope.holds(name) && !name.equals(options.time());
  }

  private FittedColumn column(String name, ColumnType type) {
    FittedColumn column = new FittedColumn(name, type, wanted.types(name), times, this::widen);
    column.follow(run);
    return column;
  }

  private void widen(Decision proposed) {
    Decision other = widenings.putIfAbsent(proposed.column(), proposed);
    if (other != null && !other.equals(proposed)) {
      throw new TidetableException(
          "column "
              + Grid.quoted(proposed.column())
              + " has both fractions and whole numbers that are too large for doubles; make the"
              + " column decimal with --schema");
    }
  }

  private void follow(List<Decision> news) {
    for (Decision decision : news) {
      FittedColumn column = filled.get(decision.column());
      if (column != null) {
        column.follow(run);
      } else if (decision.question() == Question.NEW_COLUMN && isRead(decision.column())) {
        types.putIfAbsent(decision.column(), decision.type());
      }
    }
  }
}
