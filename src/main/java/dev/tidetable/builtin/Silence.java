package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.builtin.Elapsed;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells when a group's rows stop, and when they come again. */
@Description(
    value = "Tells when a group's rows stop, and when they come again.",
    result =
        "`silent`: true, dated `after` past the group's last row, even if the whole feed has"
            + " stopped; and false at its next row. A row exactly `after` later is in time. It"
            + " takes late rows, and dates no result before its last. With no `--group-by` it"
            + " watches the whole feed.",
    example = "after=5m --group-by machine")
public record Silence(@Parameter("the longest time between rows that is no silence") Duration after)
    implements TimedFunction<Silence.State>, Builtin<Silence.State> {
  private static final String SILENT = "silent";

  /**
   * Where a group stands.
   *
   * @param heard the time in nanoseconds that a silence counts from; null before the first row
   */
  public record State(@Nullable Long heard, boolean silent) {}

  /** Checks the length. */
  public Silence {
    Elapsed.check("after", after);
    if (after.isZero()) {
      throw new UsageException("after must be more than 0s");
    }
  }

  @Override
  public State init() {
    return new State(null, false);
  }

  @Override
  public Result<State> apply(Window window, State state) {
    Checks.keepsGroup(window, List.of(SILENT));
    Changes changes = new Changes();
    if (window.isEmpty()) {
      return Result.of(changes.table(), state);
    }
    TimeColumn times = window.times();
    long length = after.toNanos();
    long heard = Objects.requireNonNullElse(state.heard, times.nanos(0));
    if (state.silent) {
      long end = Math.max(times.nanos(0), heard + length);
      changes.add(end, false);
      // After a row that is no newer, the same silence would be due again at once.
      heard = times.nanos(0) > heard ? times.nanos(0) : end;
    }
    for (int row = 0; row < times.size(); row++) {
      long time = times.nanos(row);
      if (Elapsed.exceeds(heard, time, length)) {
        changes.add(heard + length, true);
        changes.add(time, false);
      }
      heard = Math.max(heard, time);
    }
    return Result.of(changes.table(), new State(heard, false));
  }

  @Override
  public Optional<Instant> wakeAt(State state) {
    return state.heard == null
            || state.silent
            || !Elapsed.reaches(state.heard, TimeColumn.MAX_NANOS, after.toNanos())
        ? Optional.empty()
        : Optional.of(TimeColumn.toInstant(state.heard + after.toNanos()));
  }

  @Override
  public Result<State> wake(Window window, State state) {
    Changes changes = new Changes();
    changes.add(TimeColumn.toNanos(wakeAt(state).orElseThrow()), true);
    return Result.of(changes.table(), new State(state.heard, true));
  }

  /** A wake-up may be delayed, and a later row may then show the silence first. */
  @Override
  public Optional<Instant> holdsFrom(State state) {
    return wakeAt(state);
  }

  @Override
  public int rowsPerCall(Timetable rows, State state) {
    return rows.rowCount();
  }

  @Override
  public boolean takesLateRows() {
    return true;
  }

  @Override
  public Columns columns() {
    return Columns.only();
  }

  /** The results of one call. */
  private static final class Changes {
    private static final Schema COLUMNS = Schema.EMPTY.with(SILENT, ColumnType.BOOLEAN);

    private final ColumnBuilder times = new ColumnBuilder(ColumnType.TIME, 0);
    private final ColumnBuilder values = new ColumnBuilder(ColumnType.BOOLEAN, 0);

    void add(long time, boolean silent) {
      times.addTime(time);
      values.addBoolean(silent);
    }

    Timetable table() {
      return Timetable.of((TimeColumn) times.build(), COLUMNS, List.of(values.build()));
    }
  }
}
