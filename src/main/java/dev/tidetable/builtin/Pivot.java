package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns rows of a name and a value into a column for each name. */
@Description(
    value = "Turns rows of a name and a value into a column for each name.",
    result =
        "A row for each time, with a column for each of `names`, missing where that name has no"
            + " row. With `column=a,b` they are `a_NAME` and `b_NAME`. Rows of other names are left"
            + " out, with a notice. If a name has two different values at one time, the last"
            + " counts and the earlier row is rejected.",
    example = "by=metric column=value names=irradiance,power")
public record Pivot(
    @Parameter("the column that has each row's name") String by,
    @Parameter("the column of values, or several with commas") String column,
    @Parameter("the names that get a column") List<String> names)
    implements TimedFunction<Pivot.State>, Builtin<Pivot.State> {
  private static final int CELLS_PER_CALL = 1 << 22;

  /**
   * What a group remembers.
   *
   * @param held the rows that make up the result for {@code newest}, until that is given
   * @param newest the time of the latest row, in nanoseconds
   */
  public record State(Timetable held, long newest) {}

  /** Checks the parameters. */
  public Pivot {
    List<String> values = ColumnList.names(column);
    names = Checks.columnNames("names", names);

    if (names.isEmpty()) {
      throw new UsageException("names needs the names that get a column, as in names=temp,wind");
    }
    if (values.contains(by)) {
      throw new UsageException("by and column both name " + Grid.quoted(by));
    }
    List<String> results = results(values, names);
    results.forEach(Checks::columnName);
    Checks.distinct(results, "pivot fewer columns at once");
    if (results.contains(Timetable.KEY)) {
      throw new UsageException("names cannot have \"key\", which is the column of a record's key");
    }
  }

  /** With the names one by one. */
  public Pivot(String by, String column, String... names) {
    this(by, column, List.of(names));
  }

  @Override
  public State init() {
    return new State(Timetable.empty(), TimeColumn.MIN_NANOS);
  }

  @Override
  public StreamFunction<State> prepare(StepContext context) {
    Checks.notGrouped("by", List.of(by), context);
    Checks.notGrouped("column", values(), context);
    Checks.notGrouped("names", results(values(), names), context);
    return this;
  }

  @Override
  public Result<State> apply(Window window, State state) {
    int late = 0;
    while (late < window.rowCount() && window.times().nanos(late) < state.newest()) {
      late++;
    }
    if (late > 0) {
      window.reject(window.first(late), "pivot has gone on to a later time; raise --max-delay");
    }
    List<String> read = new ArrayList<>(values());
    read.addFirst(by);
    if (window.schema().has(Timetable.KEY) && !read.contains(Timetable.KEY)) {
      read.add(Timetable.KEY);
    }
    Timetable fresh = window.slice(late, window.rowCount()).select(read);
    PivotRows rows =
        new PivotRows(this, state.held().isEmpty() ? fresh : state.held().concat(fresh), window);
    Timetable held = rows.ofLastTime();
    return Result.of(
        rows.beforeLastTime(),
        new State(held, held.isEmpty() ? state.newest() : held.times().nanos(0)));
  }

  @Override
  public Optional<Instant> wakeAt(State state) {
    return holdsFrom(state);
  }

  @Override
  public Result<State> wake(Window window, State state) {
    return lastResults(window, state);
  }

  @Override
  public Optional<Instant> holdsFrom(State state) {
    return state.held().isEmpty()
        ? Optional.empty()
        : Optional.of(TimeColumn.toInstant(state.newest()));
  }

  @Override
  public Result<State> lastResults(Window window, State state) {
    return Result.of(
        state.held().isEmpty() ? state.held() : new PivotRows(this, state.held(), window).all(),
        new State(Timetable.empty(), state.newest()));
  }

  @Override
  public int rowsPerCall(Timetable rows, State state) {
    return Math.clamp(CELLS_PER_CALL / (names.size() * values().size()), 1, rows.rowCount());
  }

  @Override
  public Columns columns() {
    Columns read = Columns.only().any(by);
    for (String name : values()) {
      read = read.any(name);
    }
    return read;
  }

  List<String> values() {
    return ColumnList.names(column);
  }

  /** The result columns' names: those of the first column of values, then those of the next. */
  static List<String> results(List<String> values, List<String> names) {
    return values.stream()
        .flatMap(value -> names.stream().map(name -> ColumnList.resultName(values, value, name)))
        .toList();
  }
}
