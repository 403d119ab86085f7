package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.Scan;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.Window;
import java.util.Map;

/** The change from the previous value, per second. */
@Description(
    value = "The change from the previous value, per second.",
    result = "`rate`: missing for the first row, and for one with the same time as the previous.",
    example = "column=energy")
public record Rate(@Parameter(COLUMN) String column, Output output)
    implements ColumnFunction<Rate.Previous>, Builtin<Rate.Previous> {
  /** The last finite value, and its time in nanoseconds. */
  public record Previous(Scan.State value, long time) {}

  /** Returns the column {@code rate}. */
  public Rate(String column) {
    this(column, Output.DEFAULT);
  }

  @Override
  public Rate.Previous init() {
    return new Previous(Scan.START, 0);
  }

  @Override
  public Result<Rate.Previous> apply(Window window, Rate.Previous state) {
    Column exact = Numbers.exact(window, ColumnList.only(column));
    PrimitiveColumn numbers = Numbers.rounded(exact);
    Scan scan = new Scan(Scan.Rule.DIFFERENCE, state.value);
    PrimitiveColumn changes = Numbers.rounded(scan.over(exact));
    ColumnBuilder rates = new ColumnBuilder(ColumnType.DOUBLE, numbers.size());
    long previous = state.time;
    for (int row = 0; row < numbers.size(); row++) {
      long time = window.times().nanos(row);
      double nanos = Numbers.nanosBetween(previous, time);
      Numbers.addOrMissing(
          rates, nanos == 0 ? Double.NaN : Numbers.at(changes, row) / (nanos / 1e9));
      if (Double.isFinite(Numbers.at(numbers, row))) {
        previous = time;
      }
    }
    return Result.of(
        output.table(window, "rate", rates.build()), new Previous(scan.state(), previous));
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    record Several(StreamFunction<Previous> whole, Map<String, StreamFunction<Previous>> parts)
        implements EachColumn<Previous> {}
    return EachColumn.prepare(this, Rate::new, Several::new);
  }
}
