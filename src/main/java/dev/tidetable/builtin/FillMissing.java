package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.table.DecimalMath;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the cells of a column that are missing or not finite. */
@Description(
    value = "Fills the cells of a column that are missing or not finite.",
    result = "The input, filled. With no `value`, gaps before the first value stay missing.",
    example = "column=temp")
public record FillMissing(
    @Parameter("the column to fill, of any type, or several as a,b") String column,
    @Parameter(value = "what to fill with, instead of the previous value", optional = true)
        @Nullable String value,
    @Parameter(value = "a new column for the result", optional = true) @Nullable String as)
    implements Builtin<Timetable> {
  private record Several(FillMissing whole, Map<String, StreamFunction<Timetable>> parts)
      implements EachColumn<Timetable> {
    @Override
    public void put(Map<String, Column> results, String name, Timetable own) {
      results.put(whole.as == null ? name : ColumnList.prefixed(name, whole.as), own.column(name));
    }

    @Override
    public Timetable table(Window window, Map<String, Column> results) {
      Timetable table = window;
      for (Map.Entry<String, Column> result : results.entrySet()) {
        table = table.with(result.getKey(), result.getValue());
      }
      return table;
    }
  }

  /** Checks the name. */
  public FillMissing {
    if (as != null) {
      Checks.columnName(as);
    }
  }

  /** Fills with the previous value. */
  public FillMissing(String column) {
    this(column, null, null);
  }

  /** Fills with a number. */
  public FillMissing(String column, Number value) {
    this(column, value.toString(), null);
  }

  /** The state is the row of the previous value, once there is one. */
  @Override
  public Timetable init() {
    return Timetable.empty();
  }

  @Override
  public Result<Timetable> apply(Window window, Timetable previous) {
    String name = ColumnList.only(column);
    Timetable input = window.select(name);
    Column cells = typed(input.column(0), previous);
    // Row 0 of the source is what the window's first gaps are filled with.
    int[] sources = new int[cells.size()];
    int last = 0;
    boolean gaps = false;
    for (int row = 0; row < sources.length; row++) {
      if (isGap(cells, row)) {
        gaps = true;
        sources[row] = value == null ? last : 0;
      } else {
        last = row + 1;
        sources[row] = last;
      }
    }
    Column filled =
        gaps
            ? behind(filler(cells, previous), cells).take(sources)
            : cells.as(filledType(cells.type()));
    return Result.of(
        window.with(as == null ? name : as, filled),
        last == 0 ? previous : input.take(new int[] {last - 1}));
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    Columns read = Columns.all();
    for (String name : ColumnList.names(column)) {
      read = read.any(name);
    }
    return read;
  }

  @Override
  public StreamFunction<?> prepare(StepContext context) {
    Map<String, StreamFunction<Timetable>> parts =
        EachColumn.parts(column, name -> new FillMissing(name, value, null));
    return parts.size() == 1 ? this : new Several(this, parts);
  }

  /** The type of a column with no value may be a guess, so earlier values or the filler decide. */
  private Column typed(Column cells, Timetable previous) {
    if (!cells.isAllMissing()) {
      return cells;
    }
    ColumnType type = cells.type();
    if (!previous.isEmpty()) {
      type = previous.column(0).type();
    } else if (value != null && parse(value, type) == null) {
      type =
          Stream.of(ColumnType.LONG, ColumnType.BOOLEAN, ColumnType.TIME)
              .filter(other -> parse(value, other) != null)
              .findFirst()
              .orElse(ColumnType.TEXT);
    }
    return type.isNumber() && cells.type().isNumber() ? cells : cells.as(type);
  }

  private static boolean isGap(Column cells, int row) {
    return cells instanceof DoubleColumn doubles
        ? !Double.isFinite(doubles.getDouble(row))
        : cells.isMissing(row);
  }

  private Column filler(Column cells, Timetable previous) {
    if (value == null) {
      return previous.isEmpty() ? Column.repeat(cells.type(), null, 1) : previous.column(0);
    }
    Object cell = parse(value, cells.type());
    if (cell == null) {
      throw new TidetableException(
          "value \""
              + value
              + "\" does not fit the "
              + cells.type()
              + " column \""
              + ColumnList.only(column)
              + "\"");
    }
    return Column.repeat(filledType(cells.type()), cell, 1);
  }

  /**
   * The type that holds the column's cells and {@code value}, whether or not a window has a gap.
   */
  private ColumnType filledType(ColumnType type) {
    Object cell = value == null ? null : parse(value, type);
    if (cell instanceof BigDecimal decimal) {
      return DecimalMath.holding(type, decimal);
    }
    return cell == null ? type : type.common(ColumnType.of(cell)).orElseThrow();
  }

  /** The text as a cell for a column of this type, or null if it is none. */
  private static @Nullable Object parse(String text, ColumnType type) {
    try {
      return switch (type.kind()) {
        case DECIMAL -> new BigDecimal(text);
        case DOUBLE_ARRAY -> array(text);
        case LONG, DOUBLE -> number(new BigDecimal(text));
        case BOOLEAN -> Map.of("true", true, "false", false).get(text);
        case TIME -> Instant.parse(text);
        case TEXT -> text;
      };
    } catch (NumberFormatException | DateTimeException e) {
      return null;
    }
  }

  /** Numbers in brackets, such as [0, 1.5] or []. */
  private static double @Nullable [] array(String text) {
    if (!text.startsWith("[") || !text.endsWith("]")) {
      return null;
    }
    String inside = text.substring(1, text.length() - 1);
    return inside.isBlank()
        ? new double[0]
        : Stream.of(inside.split(",", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  private static Number number(BigDecimal decimal) {
    boolean whole = decimal.scale() == 0 && decimal.unscaledValue().bitLength() < Long.SIZE;
    return whole ? (Number) decimal.longValue() : (Number) decimal.doubleValue();
  }

  private static Column behind(Column filler, Column cells) {
    ColumnType type = cells.type().common(filler.type()).orElse(filler.type());
    return new ColumnBuilder(type, cells.size() + 1).addAll(filler).addAll(cells).build();
  }
}
