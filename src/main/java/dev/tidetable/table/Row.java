package dev.tidetable.table;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view of one row of a table. Loops over many rows are faster on the columns themselves. */
public final class Row {
  private final Timetable table;
  private final int index;

  Row(Timetable table, int index) {
    this.table = table;
    this.index = index;
  }

  /** The table that this is a row of. */
  public Timetable table() {
    return table;
  }

  /** The row's position in its table. */
  public int index() {
    return index;
  }

  /** The row's time. */
  public Instant time() {
    return table.times().instant(index);
  }

  /** The columns that the row has. */
  public Schema schema() {
    return table.schema();
  }

  /** The cell as {@link Column#get} gives it; null where it is missing. */
  public @Nullable Object get(String column) {
    return table.column(column).get(index);
  }

  /** Whether the cell has no value. */
  public boolean isMissing(String column) {
    return table.column(column).isMissing(index);
  }

  /** A whole number, which must not be missing. */
  public long getLong(String column) {
    return table.column(column) instanceof LongColumn longs
        ? longs.getLong(index)
        : cell(column).longs(column).getLong(0);
  }

  /** Any number, or text that spells one, as a double; NaN where it is missing. */
  public double getDouble(String column) {
    return table.column(column) instanceof DoubleColumn doubles
        ? doubles.getDouble(index)
        : cell(column).doubles(column).getDouble(0);
  }

  /** Any number, or text that spells one, as an exact decimal; null where it is missing. */
  public @Nullable BigDecimal getDecimal(String column) {
    return table.column(column) instanceof DecimalColumn decimals
        ? decimals.get(index)
        : cell(column).decimals(column).get(0);
  }

  /** A copy of an array, or null where it is missing. */
  public double @Nullable [] getDoubleArray(String column) {
    return table.doubleArrays(column).get(index);
  }

  /** Whether a boolean is true. A missing one is not. */
  public boolean isTrue(String column) {
    return table.booleans(column).isTrue(index);
  }

  /** Text, or null where it is missing. */
  public @Nullable String getText(String column) {
    return table.text(column).get(index);
  }

  /** The cells by column name, in order, with null for missing ones. */
  public Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    for (int i = 0; i < table.columnCount(); i++) {
      cells.put(table.schema().name(i), table.column(i).get(index));
    }
    return Collections.unmodifiableMap(cells);
  }

  // Converting one cell, not its whole column, keeps a loop over the rows linear.
  private Timetable cell(String column) {
    return table.select(column).slice(index, index + 1);
  }

  // An array equals only itself, but a list equals any with the same values.
  private Map<String, @Nullable Object> comparable() {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>(toMap());
    cells.replaceAll((name, cell) ->
        cell instanceof double[] array ? Arrays.stream(array).boxed().toList() : cell);
    return cells;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that
        && time().equals(that.time())
        && comparable().equals(that.comparable());
  }

  @Override
  public int hashCode() {
    return 31 * time().hashCode() + comparable().hashCode();
  }

  @Override
  public String toString() {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>(toMap());
    cells.replaceAll((name, cell) -> Column.show(cell));
    return time() + " " + cells;
  }
}
