package dev.tidetable.builtin;

import dev.tidetable.function.Aggregate;
import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.Summary;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Summarizes each window in one row. */
@Description(
    value = "Summarizes each window in one row.",
    result =
        "`count`, `sum`, `mean`, `std`, `rms`, `min`, `max`, `first` and `last` of the finite"
            + " values, and then the percentiles, such as `p50` and `p99.9`. `std` divides by n -"
            + " 1, and is 0 for one value. With no value, `count` is 0 and the rest are missing. A"
            + " sum of whole numbers or decimals is exact, up to 2^63 and 38 digits. A percentile"
            + " is interpolated linearly between the two nearest values, as in NumPy. A window"
            + " keeps only totals, unless percentiles need its values, at 8 bytes each. For market"
            + " bars, `column=price,size weight=size` gives the open, high, low and close as"
            + " `price_first`, `price_max`, `price_min` and `price_last`, the volume as `size_sum`,"
            + " and the weighted price as `price_mean`.",
    example = "column=price weight=volume --duration 1h")
public record Stats(
    @Parameter(ColumnFunction.COLUMN) String column,
    @Parameter(
            value = "a column that weights each mean; rows without a weight are left out of it",
            optional = true)
        @Nullable String weight,
    @Parameter(value = "the percentiles to give, from 0 to 100, such as 50,95", optional = true)
        List<Double> percentiles)
    implements Aggregate<Stats.Partial>, Builtin<StatelessFunction.NoState> {
  private static final Partial EMPTY = new Partial(List.of(), null, List.of());

  private static final Memo<Shape, Schema> SCHEMAS = new Memo<>(Shape::schema);

  /**
   * What is kept of a window's rows. Its components are not part of the API. It names the columns
   * that it is of, since a run may be restored with other parameters.
   */
  public record Partial(List<String> columns, @Nullable String weight, List<Summary> summaries) {}

  /** Checks the columns and the percentiles. */
  public Stats {
    ColumnList.names(column);
    percentiles = List.copyOf(percentiles);
    Set<String> seen = new HashSet<>();
    for (double percent : percentiles) {
      if (!(percent >= 0 && percent <= 100)) {
        throw new UsageException("percentiles must be from 0 to 100, not " + percent);
      }
      if (!seen.add(label(percent))) {
        throw new UsageException("percentiles has " + label(percent) + " twice");
      }
    }
  }

  /** With no percentiles. */
  public Stats(String column, @Nullable String weight) {
    this(column, weight, List.of());
  }

  /** With an unweighted mean, and no percentiles. */
  public Stats(String column) {
    this(column, null);
  }

  @Override
  public Partial empty() {
    return EMPTY;
  }

  @Override
  public Partial add(Partial partial, Timetable rows) {
    if (rows.isEmpty()) {
      return partial;
    }
    List<String> names = ColumnList.names(column);
    Column weights = weight == null ? null : Numbers.exact(rows, weight);
    List<Summary> summaries = new ArrayList<>(names.size());
    for (String name : names) {
      Summary before = partial.columns.isEmpty() ? Summary.NONE : summary(partial, name);
      summaries.add(
          before.plus(rows.times(), Numbers.exact(rows, name), weights, !percentiles.isEmpty()));
    }
    return new Partial(names, weight, summaries);
  }

  @Override
  public Partial merge(Partial earlier, Partial later) {
    if (earlier.columns.isEmpty() || later.columns.isEmpty()) {
      return earlier.columns.isEmpty() ? later : earlier;
    }
    List<String> names = ColumnList.names(column);
    List<Summary> summaries = new ArrayList<>(names.size());
    for (String name : names) {
      summaries.add(summary(earlier, name).merge(summary(later, name)));
    }
    return new Partial(names, weight, summaries);
  }

  @Override
  public Timetable finish(Window window, Partial partial) {
    List<String> names = ColumnList.names(column);
    String types = "";
    List<Column> results =
        new ArrayList<>(names.size() * (Summary.NAMES.size() + percentiles.size()));
    for (String name : names) {
      Summary summary = partial.columns.isEmpty() ? ofNoRows(window, name) : summary(partial, name);
      types = types.isEmpty() ? summary.type() : types + " " + summary.type();
      try {
        summary.results(weight != null, percentiles, results);
      } catch (TidetableException e) {
        throw names.size() == 1
            ? e
            : new TidetableException(
                "column " + Grid.quoted(name) + ": " + e.getMessage(), e.getCause());
      }
    }
    Schema schema = SCHEMAS.get(new Shape(column, types, percentiles));
    if (!window.groupBy().isEmpty()) {
      Checks.keepsGroup(window, schema.names());
    }
    return Timetable.of(window.summary(1).times(), schema, results);
  }

  @Override
  public boolean addsInAnyOrder() {
    return true;
  }

  @Override
  public Columns columns() {
    Columns read = Output.DEFAULT.reading(column);
    return weight == null ? read : read.number(weight);
  }

  @Override
  public Optional<Schema> resultSchema(Schema input) {
    // A window with no rows is let off the columns that it lacks.
    columns().names().forEach(input::require);
    return Builtin.super.resultSchema(input);
  }

  /** A column's summary, from a partial result that has rows and may be of an earlier start. */
  private Summary summary(Partial partial, String name) {
    int position = partial.columns.indexOf(name);
    if (position < 0) {
      throw begunWithout("the column " + Grid.quoted(name));
    }
    if (weight != null && !weight.equals(partial.weight)) {
      throw begunWithout("weight=" + weight);
    }
    Summary summary = partial.summaries.get(position);
    if (!percentiles.isEmpty() && summary.values() == null) {
      throw begunWithout("percentiles");
    }
    return summary;
  }

  private static TidetableException begunWithout(String what) {
    return new TidetableException(
        "a window that is still open was begun without "
            + what
            + ", and only its totals were kept; go on with the earlier parameters, or start over"
            + " with --fresh");
  }

  private static Summary ofNoRows(Window window, String name) {
    if (!window.schema().has(name)) {
      return Summary.NONE;
    }
    Timetable none = window.first(0);
    return Summary.NONE.plus(none.times(), Numbers.exact(none, name), null, false);
  }

  private static String label(double percent) {
    return BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString();
  }

  /** What the results' columns follow from. The types are one text, which is quick to look up. */
  private record Shape(String column, String types, List<Double> percentiles) {
    Schema schema() {
      List<String> columns = ColumnList.names(column);
      List<String> typeNames = List.of(types.split(" "));
      List<String> results = new ArrayList<>(Summary.NAMES);
      percentiles.forEach(percent -> results.add("p" + label(percent)));
      List<String> names = new ArrayList<>();
      List<ColumnType> resultTypes = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        for (String result : results) {
          names.add(ColumnList.resultName(columns, columns.get(i), result));
        }
        resultTypes.addAll(Summary.resultTypes(typeNames.get(i)));
        resultTypes.addAll(Collections.nCopies(percentiles.size(), ColumnType.DOUBLE));
      }
      return Schema.of(names, resultTypes);
    }
  }
}
