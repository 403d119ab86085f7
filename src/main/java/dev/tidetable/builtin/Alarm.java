package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.internal.builtin.Elapsed;
import dev.tidetable.internal.table.Kernels;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the rows at which an alarm is raised or cleared. */
@Description(
    value = "Gives the rows at which an alarm is raised or cleared.",
    result =
        "Those rows, with the input's columns and `alarm`, which starts as false. It turns true"
            + " once the `when` condition has been true on every row for the `hold` time. It turns"
            + " false, with no hold, at the first row where the `until` condition is true. If both"
            + " are true, `when` wins. A condition that is missing, or that compares NaN, neither"
            + " clears the alarm nor starts the hold anew.",
    example = "'when=temp > 90' 'until=temp < 80' hold=5m --group-by machine")
public record Alarm(
    @Parameter("an expression that raises the alarm") String when,
    @Parameter(
            value = "an expression that clears it; by default, that `when` is false",
            optional = true)
        @Nullable String until,
    @Parameter(value = "how long `when` has to stay true, by the rows' times", orElse = "0s")
        Duration hold)
    implements Builtin<Alarm.State> {
  private static final String ALARM = "alarm";

  /**
   * Where a group stands.
   *
   * @param since while the alarm waits for the hold, the first row's time in nanoseconds
   */
  public record State(boolean alarm, @Nullable Long since) {}

  /** Checks the parameters. */
  public Alarm {
    check("when", when);
    if (until != null) {
      check("until", until);
    }
    Elapsed.check("hold", hold);
  }

  /** An alarm that is on while this expression is true. */
  public Alarm(String when) {
    this(when, null, Duration.ZERO);
  }

  /** The same alarm, which only this expression clears. */
  public Alarm until(String condition) {
    return new Alarm(when, condition, hold);
  }

  /** The same alarm, raised only when its condition has lasted this long. */
  public Alarm hold(Duration time) {
    return new Alarm(when, until, time);
  }

  @Override
  public State init() {
    return new State(false, null);
  }

  @Override
  public Result<State> apply(Window window, State state) {
    Checks.keepsGroup(window, List.of(ALARM));
    ZoneId zone = window.zone();
    BooleanColumn raises = Conditions.test(when, window, zone);
    // Comparisons with NaN are false, which must not pass for a reading that is back to normal.
    Optional<Timetable> readings = withNanMissing(window);
    BooleanColumn calm =
        readings.map(rows -> Conditions.test(when, rows, zone)).orElse(raises).not();
    BooleanColumn clears =
        until == null ? calm : Conditions.test(until, readings.orElse(window), zone);

    IntStream.Builder changes = IntStream.builder();
    ColumnBuilder values = new ColumnBuilder(ColumnType.BOOLEAN, 0);
    long holdNanos = hold.toNanos();
    boolean alarm = state.alarm;
    Long since = state.since;
    for (int row = 0; row < window.rowCount(); row++) {
      boolean before = alarm;
      if (!raises.isTrue(row)) {
        alarm &= !clears.isTrue(row);
        since = calm.isTrue(row) ? null : since;
      } else if (!alarm) {
        long time = window.times().nanos(row);
        since = since == null ? Long.valueOf(time) : since;
        alarm = Elapsed.reaches(since, time, holdNanos);
      }
      if (alarm != before) {
        since = null;
        changes.add(row);
        values.addBoolean(alarm);
      }
    }
    return Result.of(
        window.take(changes.build().toArray()).with(ALARM, values.build()),
        new State(alarm, since));
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    Columns read = Conditions.addColumns(when, Columns.all());
    return until == null ? read : Conditions.addColumns(until, read);
  }

  /** The rows with a missing cell for each NaN, if they have one. */
  private static Optional<Timetable> withNanMissing(Timetable rows) {
    Timetable changed = null;
    for (int i = 0; i < rows.columnCount(); i++) {
      if (rows.column(i) instanceof DoubleColumn numbers && hasNan(numbers)) {
        changed =
            Objects.requireNonNullElse(changed, rows)
                .with(
                    rows.schema().name(i),
                    Kernels.onlyWhere(numbers, row -> !Double.isNaN(numbers.getDouble(row))));
      }
    }
    return Optional.ofNullable(changed);
  }

  private static boolean hasNan(DoubleColumn numbers) {
    for (int row = 0; row < numbers.size(); row++) {
      if (Double.isNaN(numbers.getDouble(row)) && !numbers.isMissing(row)) {
        return true;
      }
    }
    return false;
  }

  private static void check(String parameter, String condition) {
    try {
      Conditions.check(condition);
    } catch (UsageException e) {
      throw new UsageException(parameter + ": " + e.getMessage());
    }
  }
}
