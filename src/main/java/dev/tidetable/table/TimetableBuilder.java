package dev.tidetable.table;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds a table from whole columns, or from rows.
 *
 * <pre>{@code
 * Timetable.builder().every(Duration.ofSeconds(1), start).longs("R", 0, 1, 3).build();
 * Timetable.builder().row(time, Map.of("temp", 21.5)).row(later, Map.of("temp", 21.7)).build();
 * }</pre>
 */
public final class TimetableBuilder {
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final Map<String, List<@Nullable Object>> cells = new LinkedHashMap<>();
  private final ColumnBuilder times = new ColumnBuilder(ColumnType.TIME, 0);
  private Instant start = Instant.EPOCH;
  private @Nullable Duration step;

  TimetableBuilder() {}

  /** The rows' times. */
  public TimetableBuilder times(Instant... instants) {
    return times(Arrays.asList(instants));
  }

  /** The rows' times. */
  public TimetableBuilder times(List<Instant> instants) {
    instants.forEach(times::add);
    return this;
  }

  /** The rows' times. */
  public TimetableBuilder times(TimeColumn column) {
    times.addAll(column);
    return this;
  }

  /** Times that are {@code step} apart from {@code start} on, as many as the columns have cells. */
  public TimetableBuilder every(Duration step, Instant start) {
    this.step = step;
    this.start = start;
    return this;
  }

  /** A column of any type. */
  public TimetableBuilder column(String name, Column column) {
    if (columns.putIfAbsent(name, column) != null) {
      throw new TidetableException("two columns are named \"" + name + "\"");
    }
    return this;
  }

  /** A column of the type that its values have, where null is a missing cell. */
  public TimetableBuilder values(String name, List<? extends @Nullable Object> values) {
    return column(name, columnOf(name, values));
  }

  /** A column of whole numbers. */
  public TimetableBuilder longs(String name, long... values) {
    return column(name, LongColumn.of(values));
  }

  /** A column of doubles. */
  public TimetableBuilder doubles(String name, double... values) {
    return column(name, DoubleColumn.of(values));
  }

  /** A column of decimals, each with its own scale, where null is a missing cell. */
  public TimetableBuilder decimals(String name, @Nullable BigDecimal... values) {
    return column(name, DecimalColumn.of(values));
  }

  /** A column of arrays of doubles. */
  public TimetableBuilder doubleArrays(String name, double[]... values) {
    return column(name, DoubleArrayColumn.of(values));
  }

  /** A column of booleans. */
  public TimetableBuilder booleans(String name, boolean... values) {
    return column(name, BooleanColumn.of(values));
  }

  /** A column of text, where null is a missing cell. */
  public TimetableBuilder text(String name, @Nullable String... values) {
    return column(name, TextColumn.of(values));
  }

  /** One more row. A column takes its type from its values, and is missing where a row lacks it. */
  public TimetableBuilder row(Instant time, Map<String, ? extends @Nullable Object> values) {
    values.forEach((name, value) ->
        padded(cells.computeIfAbsent(name, unused -> new ArrayList<>()))
            .add(value instanceof double[] array ? array.clone() : value));
    times.add(time);
    return this;
  }

  /** The table. The builder is used up. */
  public Timetable build() {
    cells.forEach((name, values) -> values(name, padded(values)));
    if (step != null && !columns.isEmpty()) {
      int rowCount = columns.values().iterator().next().size();
      for (int row = times.size(); row < rowCount; row++) {
        times.add(start.plus(step.multipliedBy(row)));
      }
    }
    List<ColumnType> types = columns.values().stream().map(Column::type).toList();
    return Timetable.of(
        (TimeColumn) times.build(),
        Schema.of(List.copyOf(columns.keySet()), types),
        List.copyOf(columns.values()));
  }

  private List<@Nullable Object> padded(List<@Nullable Object> values) {
    while (values.size() < times.size()) {
      values.add(null);
    }
    return values;
  }

  private static Column columnOf(String name, List<? extends @Nullable Object> values) {
    try {
      return Column.of(values);
    } catch (TidetableException e) {
      throw Timetable.inColumn(name, e);
    }
  }
}
