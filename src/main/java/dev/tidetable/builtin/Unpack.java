package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Gives each sample of an array a row of its own. */
@Description(
    value = "Gives each sample of an array a row of its own.",
    result =
        "The input, with one sample in place of the array. Sample i has the row's time plus i /"
            + " `rate`, but is never before the group's previous sample. A missing or empty array"
            + " gives no rows. A row whose arrays differ in length is rejected.",
    example = "column=samples rate=1024")
public record Unpack(
    @Parameter("the column of arrays, or several with commas") String column,
    @Parameter(Checks.RATE) double rate)
    implements TimedFunction<Long>, Builtin<Long> {
  /** Checks the parameters. */
  public Unpack {
    ColumnList.names(column);
    Checks.positive("rate", rate);
  }

  /** The state is the time of the previous sample, in nanoseconds. */
  @Override
  public Long init() {
    return TimeColumn.MIN_NANOS;
  }

  @Override
  public StreamFunction<Long> prepare(StepContext context) {
    List<String> names = ColumnList.names(column);
    Checks.notGrouped("column", names, context);
    Schema given = context.columns().orElse(Schema.EMPTY);
    for (String name : names) {
      // Text is also the type of a column that has had no value yet.
      if (given.has(name)
          && given.type(name) != ColumnType.DOUBLE_ARRAY
          && given.type(name) != ColumnType.TEXT) {
        throw new TidetableException(
            "column \"%s\" is %s, but arrays of numbers are needed"
                .formatted(name, given.type(name)));
      }
    }
    return this;
  }

  @Override
  public Result<Long> apply(Window window, Long previous) {
    List<String> names = ColumnList.names(column);
    List<DoubleArrayColumn> arrays = names.stream().map(window::doubleArrays).toList();
    int[] lengths = new int[window.rowCount()];
    int total = 0;
    for (int row = 0; row < lengths.length; row++) {
      lengths[row] = acceptedLength(window, arrays, row);
      total = Math.addExact(total, lengths[row]);
    }
    int[] sources = new int[total];
    ColumnBuilder times = new ColumnBuilder(ColumnType.TIME, total);
    long last = previous;
    for (int row = 0; row < lengths.length; row++) {
      long start = window.times().nanos(row);
      Arrays.fill(sources, times.size(), times.size() + lengths[row], row);
      for (int i = 0; i < lengths[row]; i++) {
        last = Math.max(last, start + offset(i));
        times.addBits(last);
      }
    }
    List<Column> columns = new ArrayList<>();
    for (String name : window.columnNames()) {
      int place = names.indexOf(name);
      columns.add(
          place < 0
              ? window.column(name).take(sources)
              : samples(arrays.get(place), lengths, total));
    }
    return Result.of(Cells.table((TimeColumn) times.build(), window.columnNames(), columns), last);
  }

  @Override
  public int rowsPerCall(Timetable rows, Long previous) {
    if (!(rows.column(ColumnList.names(column).getFirst()) instanceof DoubleArrayColumn arrays)) {
      return rows.rowCount();
    }
    int count = 0;
    for (long samples = 0; count < arrays.size() && samples < Cells.ROWS_PER_CALL; count++) {
      samples += length(arrays, count);
    }
    return count;
  }

  @Override
  public Columns columns() {
    Columns read = Columns.all();
    for (String name : ColumnList.names(column)) {
      read = read.typed(name, ColumnType.DOUBLE_ARRAY);
    }
    return read;
  }

  /** The number of samples in a row; 0 if it has to be rejected. */
  private int acceptedLength(Window window, List<DoubleArrayColumn> arrays, int row) {
    int length = length(arrays.getFirst(), row);
    for (int i = 1; i < arrays.size(); i++) {
      int other = length(arrays.get(i), row);
      if (other != length) {
        List<String> names = ColumnList.names(column);
        window.reject(
            window.slice(row, row + 1),
            "the arrays differ in length: %s has %d, and %s has %d"
                .formatted(names.getFirst(), length, names.get(i), other));
        return 0;
      }
    }
    long reach = offset(Math.max(0, length - 1));
    if (reach == Long.MAX_VALUE || window.times().nanos(row) > TimeColumn.MAX_NANOS - reach) {
      window.reject(
          window.slice(row, row + 1),
          "at this rate the last sample would be too far ahead; rate is " + Checks.RATE);
      return 0;
    }
    return length;
  }

  /** Each from its own index, so that no rounding adds up. */
  private long offset(int sample) {
    return Math.round(sample * 1e9 / rate);
  }

  private static int length(DoubleArrayColumn arrays, int row) {
    return arrays.isMissing(row) ? 0 : arrays.view(row).remaining();
  }

  private static Column samples(DoubleArrayColumn arrays, int[] lengths, int total) {
    ColumnBuilder samples = new ColumnBuilder(ColumnType.DOUBLE, total);
    for (int row = 0; row < lengths.length; row++) {
      if (lengths[row] > 0) {
        DoubleBuffer array = arrays.view(row);
        for (int i = 0; i < lengths[row]; i++) {
          samples.addDouble(array.get(i));
        }
      }
    }
    return samples.build();
  }
}
