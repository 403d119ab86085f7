package dev.tidetable.internal.chain;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Row;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.TimetableBuilder;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table of users' objects. A Row, a Map or a record gives its cells, and anything else is
 * the column {@code value}.
 */
public final class ValueRows {
  private static final Map<Class<?>, ColumnType> DECLARED_TYPES =
      Map.of(
          Long.class, ColumnType.LONG,
          Integer.class, ColumnType.LONG,
          Double.class, ColumnType.DOUBLE,
          Float.class, ColumnType.DOUBLE,
          Boolean.class, ColumnType.BOOLEAN,
          String.class, ColumnType.TEXT,
          Instant.class, ColumnType.TIME);

  private final Set<String> leftOut;
  private final Map<String, List<@Nullable Object>> cells = new LinkedHashMap<>();
  private final Map<String, ColumnType> typesOfMissing = new LinkedHashMap<>();
  private int size;

  /** Cells with these names are no columns. */
  public ValueRows(Set<String> leftOut) {
    this.leftOut = leftOut;
  }

  /** One more row. Its cells are read at once, so the object may be changed afterwards. */
  public void add(@Nullable Object value) {
    if (value instanceof Row row) {
      for (int i = 0; i < row.schema().size(); i++) {
        put(row.schema().name(i), row.table().column(i).get(row.index()), row.schema().type(i));
      }
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((name, cell) -> put(String.valueOf(name), cell, null));
    } else if (value instanceof Record record) {
      for (RecordComponent component : Records.components(record)) {
        put(
            component.getName(),
            Records.read(record, component),
            DECLARED_TYPES.get(component.getType()));
      }
    } else {
      put("value", value, ColumnType.TEXT);
    }
    size++;
  }

  /** The rows so far, with these times. */
  public Timetable build(TimeColumn times) {
    TimetableBuilder table = Timetable.builder().times(times);
    cells.forEach(
        (name, values) -> {
          ColumnType declared = typesOfMissing.get(name);
          // With no value and no type there is no column: a guess could clash with later rows.
          if (values.stream().anyMatch(Objects::nonNull)) {
            table.values(name, padded(values));
          } else if (declared != null) {
            table.column(name, Column.repeat(declared, null, size));
          }
        });
    return table.build();
  }

  private void put(String name, @Nullable Object cell, @Nullable ColumnType declared) {
    if (leftOut.contains(name)) {
      return;
    }
    if (cell == null && declared != null) {
      typesOfMissing.put(name, declared);
    }
    padded(cells.computeIfAbsent(name, unused -> new ArrayList<>()))
        .add(cell instanceof Enum<?> constant ? constant.name() : cell);
  }

  private List<@Nullable Object> padded(List<@Nullable Object> values) {
    while (values.size() < size) {
      values.add(null);
    }
    return values;
  }
}
