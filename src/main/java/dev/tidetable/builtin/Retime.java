package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Span;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.TimeGrid;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts columns of numbers on a regular grid of times. */
@Description(
    value = "Puts columns of numbers on a regular grid of times.",
    result =
        "Those columns, at each multiple of `every` in `--zone` from the group's first row to its"
            + " last. Each is filled from its own finite values, and is missing before its first."
            + " Of values with one time, the last counts. `previous` carries a value for `maxgap`"
            + " at most. `linear` and `nearest` leave all points missing between two values that"
            + " are more than `maxgap` apart. `linear` gives doubles, and is missing after a"
            + " column's last value; `nearest` takes the later of two that are equally near. While"
            + " other columns go on, both wait for a column's next value no longer than `maxgap`,"
            + " `--close-after` or a million points. A gap of over a million points between two"
            + " rows is skipped, with a notice.",
    example = "every=15m method=linear maxgap=1h")
public record Retime(
    @Parameter("the time between points, such as 15m, 1d or 1mo") Span every,
    @Parameter(
            value = "the columns, by default all numbers; quoted numbers have to be named",
            optional = true)
        @Nullable String column,
    @Parameter(value = "how a point gets its value", orElse = "previous") Method method,
    @Parameter(value = "the longest gap to fill", optional = true) @Nullable Duration maxgap,
    @Parameter(value = "moves the points later: with 6h, a day's is at 06:00", optional = true)
        @Nullable Span offset)
    implements TimedFunction<Retime.State> {
  /** How a point between two values is filled. */
  public enum Method {
    /** With the last value at or before it. */
    PREVIOUS,
    /** From the straight line between the two. */
    LINEAR,
    /** With the nearer of the two, or the later if they are equally near. */
    NEAREST
  }

  /**
   * What a group remembers. Times are in nanoseconds.
   *
   * @param held the rows that points from {@code next} on can depend on
   * @param arrived later rows, which decide nothing, and so have not been looked through yet
   * @param next the first point that has not been given, once there are rows
   * @param due when that point is decided if no row comes; null if it is after the last row
   * @param awaited the column that it waits for until then, if any
   */
  public record State(
      Timetable held, Timetable arrived, long next, @Nullable Long due, @Nullable String awaited) {
    private long newest() {
      return last(arrived.isEmpty() ? held : arrived);
    }

    /**
     * Whether these rows can be put by, so that a long wait does not go through all it holds at
     * each call.
     */
    private boolean canPutBy(Timetable rows) {
      return due != null
          && awaited != null
          && arrived.rowCount() + rows.rowCount() < held.rowCount() / 8
          && rows.times().bits(0) >= newest()
          && last(rows) <= due
          && (!rows.schema().has(awaited) || rows.column(awaited).isAllMissing());
    }
  }

  /** Checks the parameters. */
  public Retime {
    if (column != null) {
      ColumnList.names(column);
    }
    if (every.isZero()) {
      throw new UsageException("every must be above 0");
    }
    if (offset != null
        && (offset.shortest().compareTo(every.shortest()) >= 0
            || (offset.months() > 0 && every.months() == 0))) {
      throw new UsageException("offset must be shorter than every, and in months only if that is");
    }
    if (maxgap != null && maxgap.isNegative()) {
      throw new UsageException("maxgap cannot be negative");
    }
  }

  /** Fills all columns of numbers, across any gap. */
  public Retime(Span every, Method method) {
    this(every, null, method, null, null);
  }

  /** The same grid, of only these columns. */
  public Retime only(String... columns) {
    return new Retime(
        every,
        String.join(",", Stream.of(columns).map(ColumnList::escape).toList()),
        method,
        maxgap,
        offset);
  }

  /** The same grid, with no gap filled that is longer than this. */
  public Retime within(Duration gap) {
    return new Retime(every, column, method, gap, offset);
  }

  /** The same, with each point later on the clock by this. */
  public Retime movedBy(Span later) {
    return new Retime(every, column, method, maxgap, later);
  }

  @Override
  public State init() {
    return new State(Timetable.empty(), Timetable.empty(), 0, null, null);
  }

  @Override
  public TimedFunction<State> prepare(StepContext context) {
    return new Prepared(this, context);
  }

  /** A run calls what {@link #prepare} gives instead, which knows how long to wait. */
  @Override
  public Result<State> apply(Window window, State state) {
    return prepare(Checks.noRun(window)).apply(window, state);
  }

  @Override
  public Optional<Instant> wakeAt(State state) {
    return Optional.ofNullable(state.due()).flatMap(Retime::instant);
  }

  @Override
  public Result<State> wake(Window window, State state) {
    return prepare(Checks.noRun(window)).wake(window, state);
  }

  /** Even with no point waiting, since the next row brings those of the gap before it. */
  @Override
  public Optional<Instant> holdsFrom(State state) {
    return state.held().isEmpty() ? Optional.empty() : instant(state.next());
  }

  @Override
  public Result<State> lastResults(Window window, State state) {
    return prepare(Checks.noRun(window)).lastResults(window, state);
  }

  @Override
  public int rowsPerCall(Timetable rows, State state) {
    TimeColumn times = rows.times();
    long from = state.held().isEmpty() ? times.bits(0) : state.newest();
    double reach = (double) every.shortest().toNanos() * Cells.ROWS_PER_CALL;
    int count = 1;
    while (count < times.size() && (double) times.bits(count) - from <= reach) {
      count++;
    }
    return count;
  }

  @Override
  public Columns columns() {
    Columns read = column == null ? Columns.all() : Columns.only();
    for (String name : names()) {
      read = read.number(name);
    }
    return read;
  }

  private List<String> names() {
    return column == null ? List.of() : ColumnList.names(column);
  }

  private static long last(Timetable rows) {
    return rows.times().bits(rows.rowCount() - 1);
  }

  private static Optional<Instant> instant(long nanos) {
    return nanos > TimeColumn.MAX_NANOS
        ? Optional.empty()
        : Optional.of(TimeColumn.toInstant(nanos));
  }

  /** Knows its run: the columns of the group, and how long to wait. */
  private static final class Prepared implements TimedFunction<State>, Builtin<State> {
    private static final long serialVersionUID = 1;

    private final Retime retime;
    private final RetimeRule rule;

    @SuppressWarnings("serial") // The JDK's own list.
    private final List<String> named;

    @SuppressWarnings("serial") // Likewise.
    private final List<String> groupBy;

    private final ZoneId zone;
    private transient volatile @Nullable TimeGrid grid;

    Prepared(Retime retime, StepContext context) {
      named = retime.names();
      Checks.notGrouped("column", named, context);
      this.retime = retime;
      rule = RetimeRule.of(retime, context.closeAfter());
      groupBy = List.copyOf(context.groupBy());
      zone = context.zone();
    }

    @Override
    public State init() {
      return retime.init();
    }

    @Override
    public Result<State> apply(Window window, State state) {
      Timetable fresh = read(window);
      if (fresh.isEmpty()) {
        return Result.of(fresh, state);
      }
      long first = fresh.times().bits(0);
      if (state.held().isEmpty()) {
        noteLeftOut(window);
        return advance(window, fresh, grid().next(first - 1), last(fresh) - 1, false);
      }
      if (state.canPutBy(fresh)) {
        Timetable arrived = state.arrived().concat(fresh);
        return Result.of(
            Timetable.empty(),
            new State(state.held(), arrived, state.next(), state.due(), state.awaited()));
      }
      Timetable rows = Timetable.concat(List.of(state.held(), state.arrived(), fresh));
      rows = first < state.newest() ? rows.sortByTime() : rows;
      // More rows of the last time may follow.
      return advance(window, rows, state.next(), last(rows) - 1, false);
    }

    @Override
    public Optional<Instant> wakeAt(State state) {
      return retime.wakeAt(state);
    }

    @Override
    public Result<State> wake(Window window, State state) {
      return withNoRow(window, state, false);
    }

    @Override
    public Optional<Instant> holdsFrom(State state) {
      return retime.holdsFrom(state);
    }

    @Override
    public Result<State> lastResults(Window window, State state) {
      return withNoRow(window, state, true);
    }

    @Override
    public int rowsPerCall(Timetable rows, State state) {
      return retime.rowsPerCall(rows, state);
    }

    @Override
    public Columns columns() {
      return retime.columns();
    }

    private Result<State> withNoRow(Window window, State state, boolean ended) {
      if (state.due() == null) {
        return Result.of(Timetable.empty(), state);
      }
      long now = Math.max(TimeColumn.toNanos(window.end()), state.newest());
      return advance(window, state.held().concat(state.arrived()), state.next(), now, ended);
    }

    /** Gives the points from {@code next} on that are decided once all rows up to now have come. */
    private Result<State> advance(
        Window window, Timetable rows, long next, long now, boolean ended) {
      TimeColumn times = rows.times();
      // An earlier start may have had another grid.
      RetimePoints points =
          new RetimePoints(grid(), grid().next(next - 1), times, rule.longest(), window);
      int closed = times.size();
      while (closed > 0 && times.bits(closed - 1) > now) {
        closed--;
      }
      long decided = closed == 0 ? Long.MIN_VALUE : times.bits(closed - 1);
      boolean keyed = rows.schema().has(Timetable.KEY) && !named.contains(Timetable.KEY);
      List<RetimeColumn> columns = new ArrayList<>();
      for (int i = 0; i < rows.columnCount() - (keyed ? 1 : 0); i++) {
        columns.add(new RetimeColumn(rule, times, rows.column(i)));
        decided = ended ? decided : Math.min(decided, columns.getLast().decidedUntil(now));
      }
      int count = points.countUntil(decided);
      List<Column> results = new ArrayList<>();
      BitSet needed = new BitSet();
      long due = last(rows);
      String awaited = null;
      for (int i = 0; i < columns.size(); i++) {
        RetimeColumn column = columns.get(i);
        results.add(column.at(points.array(), count, now));
        column.markNeeded(points.array(), count, points.size(), needed);
        long until = column.waitsUntil(points.get(count));
        if (until > due) {
          due = until;
          awaited = rows.schema().name(i);
        }
      }
      if (keyed) {
        results.add(rows.column(Timetable.KEY).take(points.latestRows(count)));
      }
      points.markNeeded(count, needed);
      return Result.of(
          Timetable.of(
              TimeColumn.ofNanos(Arrays.copyOf(points.array(), count)), rows.schema(), results),
          new State(
              Cells.rows(rows, needed),
              Timetable.empty(),
              points.get(count),
              count < points.size() ? due : null,
              awaited));
    }

    /**
     * The columns to fill, with a missing cell wherever there is no finite number; then the key.
     */
    private Timetable read(Window window) {
      List<String> names = new ArrayList<>(filled(window.schema()));
      List<Column> columns = new ArrayList<>();
      for (String name : names) {
        Column numbers =
            rule.method() == Method.LINEAR
                ? Numbers.column(window, name)
                : Numbers.exact(window, name);
        boolean asDoubles = rule.method() == Method.LINEAR || numbers instanceof DoubleColumn;
        columns.add(asDoubles ? finite((PrimitiveColumn) numbers) : numbers);
      }
      if (window.schema().has(Timetable.KEY) && !names.contains(Timetable.KEY)) {
        names.add(Timetable.KEY);
        columns.add(window.column(Timetable.KEY));
      }
      return Cells.table(window.times(), names, columns);
    }

    private List<String> filled(Schema given) {
      return named.isEmpty()
          ? given.names().stream()
              .filter(name -> given.type(name).isNumber() && isData(name))
              .toList()
          : named;
    }

    private boolean isData(String name) {
      return !name.equals(Timetable.KEY) && !groupBy.contains(name);
    }

    /** No refusal, since a column that has had no value yet looks like text too. */
    private void noteLeftOut(Window window) {
      for (String name : named.isEmpty() ? window.columnNames() : List.<String>of()) {
        if (isData(name)
            && window.column(name) instanceof TextColumn text
            && text.getNumber(0) != null) {
          window.notice(
              "the column %s is text, and so is left out; to fill quoted numbers, name them in column="
                  .formatted(Grid.quoted(name)));
        }
      }
    }

    private static Column finite(PrimitiveColumn numbers) {
      ColumnBuilder finite = new ColumnBuilder(ColumnType.DOUBLE, numbers.size());
      for (int row = 0; row < numbers.size(); row++) {
        double value = Numbers.at(numbers, row);
        Numbers.addOrMissing(finite, Double.isFinite(value) ? value : Double.NaN);
      }
      return finite.build();
    }

    private TimeGrid grid() {
      TimeGrid known = grid;
      if (known == null) {
        known =
            TimeGrid.of(
                retime.every(), Objects.requireNonNullElse(retime.offset(), Span.ZERO), zone);
        grid = known;
      }
      return known;
    }
  }
}
