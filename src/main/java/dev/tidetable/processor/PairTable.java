package dev.tidetable.processor;

import dev.tidetable.table.Column;
import dev.tidetable.table.Row;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects the keys and values that a pipeline's steps give for one window, and makes a table of
 * them.
 */
final class PairTable implements RowSteps.Out {
  private static final String VALUE = "value";
  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          RecordComponent[] components = type.getRecordComponents();
          Arrays.stream(components)
              .forEach(component -> component.getAccessor().setAccessible(true));
          return components;
        }
      };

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
    keys.add(key);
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

  private Timetable fromValues(TimeColumn times) {
    Map<String, List<@Nullable Object>> columns = new LinkedHashMap<>();
    if (values.stream().anyMatch(PairTable::hasColumns)) {
      for (int row = 0; row < values.size(); row++) {
        int at = row;
        forEachCell(
            values.get(row),
            (name, cell) -> {
              // A column with no value in this window has no type, and is missing anyway.
              if (cell != null && !name.equals(Timetable.KEY)) {
                columns
                    .computeIfAbsent(name, unused -> Arrays.asList(new Object[values.size()]))
                    .set(at, cell);
              }
            });
      }
    } else {
      columns.put(VALUE, values);
    }
    List<Column> built = columns.values().stream().map(Column::of).toList();
    return Timetable.of(
        times,
        Schema.of(List.copyOf(columns.keySet()), built.stream().map(Column::type).toList()),
        built);
  }

  private static boolean hasColumns(@Nullable Object value) {
    return value instanceof Row || value instanceof Map<?, ?> || value instanceof Record;
  }

  private static void forEachCell(
      @Nullable Object value, BiConsumer<String, @Nullable Object> cells) {
    if (value instanceof Row row) {
      row.toMap().forEach(cells);
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((name, cell) -> cells.accept(String.valueOf(name), cell));
    } else if (value instanceof Record) {
      for (RecordComponent component : COMPONENTS.get(value.getClass())) {
        try {
          cells.accept(component.getName(), component.getAccessor().invoke(value));
        } catch (ReflectiveOperationException e) {
          throw new TidetableException(
              "cannot read " + component.getName() + " of " + value.getClass().getName() + ": " + e,
              e);
        }
      }
    } else {
      cells.accept(VALUE, value);
    }
  }
}
