package dev.tidetable.processor;

import dev.tidetable.internal.chain.ValueRows;
import dev.tidetable.table.Column;
import dev.tidetable.table.Row;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the keys and values that a pipeline's steps give for one window, and makes a table of
 * them.
 */
final class PairTable implements PipelineSteps.Out {
  private final Timetable window;
  private final List<@Nullable Object> keys = new ArrayList<>();
  private final List<@Nullable Object> values = new ArrayList<>();
  private int[] origins = new int[16];
  private int current;
  private boolean onlyOwnRows = true;

  PairTable(Timetable window) {
    this.window = window;
  }

  /** The results that follow have the time of this row. */
  void at(int row) {
    current = row;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // It asks whether this very row came back.
  public void accept(@Nullable Object key, @Nullable Object value) {
    if (keys.size() == origins.length) {
      origins = Arrays.copyOf(origins, origins.length * 2);
    }
    origins[keys.size()] = current;
    keys.add(isNone(key) ? keyOf(value, key) : key);
    values.add(value);
    onlyOwnRows &= value instanceof Row row && row.table() == window && row.index() == current;
  }

  Timetable build() {
    int[] rows = Arrays.copyOf(origins, keys.size());
    // Rows that were only filtered or given new keys are copied as columns, and keep their types.
    Timetable table = onlyOwnRows ? window.take(rows) : fromValues(window.times().take(rows));
    if (keys.stream().anyMatch(Objects::nonNull)) {
      return table.with(Timetable.KEY, Column.of(keys));
    }
    return table.schema().has(Timetable.KEY)
        ? table.with(
            Timetable.KEY, Column.repeat(table.schema().type(Timetable.KEY), null, rows.length))
        : table;
  }

  /** A value's own cell {@code key} would be lost, so it serves a row that never had a key. */
  private @Nullable Object keyOf(@Nullable Object value, @Nullable Object none) {
    boolean hadKey =
        window.schema().has(Timetable.KEY) && !isNone(window.column(Timetable.KEY).get(current));
    Object own = hadKey ? null : ValueRows.cell(value, Timetable.KEY);
    return own == null ? none : own;
  }

  private static boolean isNone(@Nullable Object key) {
    return key == null || "".equals(key);
  }

  private Timetable fromValues(TimeColumn times) {
    ValueRows rows = new ValueRows(Set.of(Timetable.KEY));
    values.forEach(rows::add);
    return rows.build(times);
  }
}
