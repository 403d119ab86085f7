package dev.tidetable.builtin;

import static dev.tidetable.builtin.ColumnFunction.COLUMN;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.builtin.Meter;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The use that a counter's readings show, across resets, wrap-arounds and glitches. */
@Description(
    value = "The use that a counter's readings show, across resets, wrap-arounds and glitches.",
    result =
        "`delta`, missing at first, and `total`, from 0; both exact. A fall is judged by the next"
            + " reading that is not 0. If that is back at the old value or above, the fall was a"
            + " glitch, and both results are missing. Otherwise a fall to under half is a reset, or"
            + " with `max` a wrap-around; a smaller one is a new baseline, with `delta` missing."
            + " `as=gas` gives `gas_delta` and `gas_total`.",
    example = "column=kwh --group-by meter")
public record Counter(
    @Parameter(COLUMN) String column,
    @Parameter(
            value = "the modulus, at which it shows 0 again: 65536 for 16 bits, not 65535",
            optional = true)
        @Nullable BigDecimal max,
    Output output)
    implements TimedFunction<Counter.State>, Builtin<Counter.State> {
  /**
   * The rows that wait, from the first whose fall is not judged yet; and by its name, where each
   * column stood before them.
   */
  public record State(Map<String, Meter.State> byColumn, Timetable held) {}

  /** Checks the columns and the modulus. */
  public Counter {
    ColumnList.names(column);
    if (max != null) {
      Checks.positive("max", max.doubleValue());
    }
  }

  /** For a counter that never wraps around. */
  public Counter(String column) {
    this(column, null, Output.DEFAULT);
  }

  /** For a counter that shows 0 in place of {@code max}. */
  public Counter(String column, long max) {
    this(column, BigDecimal.valueOf(max), Output.DEFAULT);
  }

  @Override
  public StreamFunction<State> prepare(StepContext context) {
    return waiting(context.closeAfter());
  }

  @Override
  public State init() {
    return new State(Map.of(), Timetable.empty());
  }

  @Override
  public Columns columns() {
    return output.reading(column);
  }

  @Override
  public Result<State> apply(Window window, State state) {
    return waiting(StepContext.CLOSE_AFTER).apply(window, state);
  }

  @Override
  public Optional<Instant> wakeAt(State state) {
    return waiting(StepContext.CLOSE_AFTER).wakeAt(state);
  }

  @Override
  public Result<State> wake(Window window, State state) {
    return waiting(StepContext.CLOSE_AFTER).wake(window, state);
  }

  @Override
  public Result<State> lastResults(Window window, State state) {
    return waiting(StepContext.CLOSE_AFTER).lastResults(window, state);
  }

  @Override
  public Optional<Instant> holdsFrom(State state) {
    return state.held.isEmpty() ? Optional.empty() : Optional.of(state.held.times().instant(0));
  }

  @Override
  public int rowsPerCall(Timetable rows, State state) {
    return rows.rowCount();
  }

  /** By each column, in order, the names of its delta and its total. */
  Map<String, List<String>> resultNames() {
    List<String> names = ColumnList.names(column);
    String prefix = output.as() == null ? "" : output.as() + "_";
    Map<String, List<String>> results = new LinkedHashMap<>();
    for (String name : names) {
      results.put(
          name,
          List.of(
              ColumnList.resultName(names, name, prefix + "delta"),
              ColumnList.resultName(names, name, prefix + "total")));
    }
    return results;
  }

  private Waiting waiting(Duration closeAfter) {
    return new Waiting(
        this,
        resultNames(),
        max == null ? null : max.stripTrailingZeros(),
        TimeUnit.NANOSECONDS.convert(closeAfter));
  }

  /** The counter in a run, whose falls wait {@code patience} nanoseconds for their verdict. */
  private record Waiting(
      Counter counter,
      Map<String, List<String>> resultNames,
      @Nullable BigDecimal modulus,
      long patience)
      implements TimedFunction<State>, Builtin<State> {
    @Override
    public State init() {
      return counter.init();
    }

    @Override
    public Columns columns() {
      return counter.columns();
    }

    @Override
    public Optional<Instant> holdsFrom(State state) {
      return counter.holdsFrom(state);
    }

    @Override
    public int rowsPerCall(Timetable rows, State state) {
      return rows.rowCount();
    }

    @Override
    public Optional<Instant> wakeAt(State state) {
      return state.held.isEmpty()
          ? Optional.empty()
          : Optional.of(
              TimeColumn.toInstant(
                  rules(Long.MIN_VALUE, false).deadline(state.held.times().nanos(0))));
    }

    @Override
    public Result<State> apply(Window window, State state) {
      Window rows = state.held.isEmpty() ? window : window.withRows(state.held.concat(window));
      return read(rows, state, rules(Long.MIN_VALUE, false));
    }

    @Override
    public Result<State> wake(Window window, State state) {
      return readHeld(window, state, rules(TimeColumn.toNanos(window.end()), false));
    }

    @Override
    public Result<State> lastResults(Window window, State state) {
      return readHeld(window, state, rules(Long.MIN_VALUE, true));
    }

    private Meter.Rules rules(long complete, boolean ended) {
      return new Meter.Rules(modulus, patience, complete, ended);
    }

    private Result<State> readHeld(Window window, State state, Meter.Rules rules) {
      Timetable held = state.held;
      if (held.isEmpty()) {
        return Result.of(held, state);
      }
      // They may have been held by a start that read other columns.
      for (String name : columns().names()) {
        if (!held.schema().has(name)) {
          held = held.with(name, Column.repeat(ColumnType.LONG, null, held.rowCount()));
        }
      }
      return read(window.withRows(held), state, rules);
    }

    /** Gives the rows up to the first that any column has to wait at, and holds the others. */
    private Result<State> read(Window rows, State state, Meter.Rules rules) {
      Map<String, Meter.Use> uses = new LinkedHashMap<>();
      int done = rows.rowCount();
      for (String name : resultNames.keySet()) {
        Meter.Use use = read(rows, name, state, rules, done);
        uses.put(name, use);
        done = use.delta().size();
      }

      Map<String, Column> results = new LinkedHashMap<>();
      Map<String, Meter.State> next = new LinkedHashMap<>();
      for (Map.Entry<String, List<String>> named : resultNames.entrySet()) {
        String name = named.getKey();
        Meter.Use use = Objects.requireNonNull(uses.get(name));
        use = use.delta().size() == done ? use : read(rows, name, state, rules, done);
        results.put(named.getValue().getFirst(), use.delta());
        results.put(named.getValue().getLast(), use.total());
        next.put(name, use.state());
      }
      Timetable held =
          done == rows.rowCount()
              ? Timetable.empty()
              : rows.take(IntStream.range(done, rows.rowCount()).toArray());
      return Result.of(
          counter.output.table(rows.withRows(rows.first(done)), results), new State(next, held));
    }

    private static Meter.Use read(
        Window rows, String name, State state, Meter.Rules rules, int limit) {
      return Meter.read(rows, name, rules, state.byColumn.getOrDefault(name, Meter.START), limit);
    }
  }
}
