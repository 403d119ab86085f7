package dev.tidetable.builtin;

import static dev.tidetable.builtin.ColumnFunction.COLUMN;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.Sum;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.util.Map;

/** The running integral over time, by trapezoids. */
@Description(
    value = "The running integral over time, by trapezoids.",
    result =
        "`integral`: 0 at the first value. A straight line bridges missing values and gaps of any"
            + " length.",
    example = "column=kw per=1h")
public record Integrate(
    @Parameter(COLUMN) String column,
    @Parameter(value = "the unit of time: 1h makes kWh of kW", orElse = "1s") Duration per,
    Output output)
    implements ColumnFunction<Integrate.Area>, Builtin<Integrate.Area> {
  /**
   * The area up to the last finite value, which is NaN before the first, at a time in nanoseconds.
   */
  public record Area(Sum.State sum, double value, long time) {}

  /** Checks the unit. */
  public Integrate {
    if (!per.isPositive()) {
      throw new UsageException("per must be above 0, such as 1s or 1h");
    }
  }

  /** Returns the column {@code integral}. */
  public Integrate(String column, Duration per) {
    this(column, per, Output.DEFAULT);
  }

  /** Over seconds, as the column {@code integral}. */
  public Integrate(String column) {
    this(column, Duration.ofSeconds(1));
  }

  @Override
  public Area init() {
    return new Area(Sum.ZERO, Double.NaN, 0);
  }

  @Override
  public Result<Area> apply(Window window, Area state) {
    PrimitiveColumn numbers = Numbers.column(window, ColumnList.only(column));
    ColumnBuilder areas = new ColumnBuilder(ColumnType.DOUBLE, numbers.size());
    double unit = per.toSeconds() * 1e9 + per.toNanosPart();
    double previous = state.value;
    long since = state.time;
    for (int row = 0; row < numbers.size(); row++) {
      double value = Numbers.at(numbers, row);
      if (!Double.isFinite(value)) {
        areas.addMissing();
        continue;
      }
      long time = window.times().nanos(row);
      double width = Numbers.nanosBetween(since, time) / unit;
      areas.addDouble(Double.isNaN(previous) ? 0 : (previous / 2 + value / 2) * width);
      previous = value;
      since = time;
    }
    Sum sum = new Sum(state.sum);
    Column integrals = sum.addAll(areas.build());
    return Result.of(
        output.table(window, "integral", integrals), new Area(sum.state(), previous, since));
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(StreamFunction<Area> whole, Map<String, StreamFunction<Area>> parts)
        implements EachColumn<Area> {}
    return EachColumn.prepare(this, (name, alone) -> new Integrate(name, per, alone), Several::new);
  }
}
