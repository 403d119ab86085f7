package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.Summary;
import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Summarizes each window in one row. */
@Description(
    value = "Summarizes each window in one row.",
    result =
        "`count`, `sum`, `mean`, `std`, `rms`, `min`, `max`, `first` and `last` of the finite"
            + " values. `std` divides by n - 1, and is 0 for one value. With no value, all but"
            + " `count` are missing. A sum of whole numbers or decimals is exact, up to"
            + " 2^63 and 38 digits.",
    example = "column=price weight=volume --duration 1h")
public record Stats(
    @Parameter(ColumnFunction.COLUMN) String column,
    @Parameter(
            value = "a column that weights the mean; rows without a weight are left out of it",
            optional = true)
        @Nullable String weight)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {
  private static final List<String> NAMES =
      List.of("count", "sum", "mean", "std", "rms", "min", "max", "first", "last");
  private static final Memo<ColumnType, Schema> SCHEMAS = new Memo<>(Stats::schema);

  /** With an unweighted mean. */
  public Stats(String column) {
    this(column, null);
  }

  @Override
  public Timetable apply(Window window) {
    Checks.keepsGroup(window, NAMES);
    Column numbers = Numbers.exact(window, column);
    Summary summary = new Summary(numbers);
    double mean =
        weight == null
            ? summary.mean()
            : Summary.weightedMean(Numbers.rounded(numbers), Numbers.column(window, weight));
    return Timetable.of(
        window.summary(1).times(),
        SCHEMAS.get(numbers.type()),
        List.of(
            LongColumn.of(summary.count()),
            summary.sum(),
            cell(mean),
            cell(summary.std()),
            cell(summary.rms()),
            summary.min(),
            summary.max(),
            summary.first(),
            summary.last()));
  }

  @Override
  public Columns columns() {
    Columns read = Columns.only().number(column);
    return weight == null ? read : read.number(weight);
  }

  private static Schema schema(ColumnType input) {
    ColumnType real = ColumnType.DOUBLE;
    ColumnType sum = DecimalMath.widened(input, ColumnType.MAX_DIGITS);
    return Schema.of(
        NAMES, List.of(ColumnType.LONG, sum, real, real, real, input, input, input, input));
  }

  private static Column cell(double value) {
    return Numbers.addOrMissing(new ColumnBuilder(ColumnType.DOUBLE, 1), value).build();
  }

  @Override
  public boolean wantsWholeWindows() {
    return true;
  }
}
