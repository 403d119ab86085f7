package dev.tidetable.internal.chain;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Row;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.TimetableBuilder;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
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
 * the column {@code value}. Null is a row of missing cells.
 */
public final class ValueRows {
  private static final String VALUE = "value";

  /** For a column with no value and no declared type. Most are numbers, and this joins any. */
  private static final ColumnType GUESS = ColumnType.LONG;

  private static final Map<Class<?>, ColumnType> DECLARED_TYPES =
      Map.of(
          Long.class,
          ColumnType.LONG,
          Integer.class,
          ColumnType.LONG,
          Double.class,
          ColumnType.DOUBLE,
          Float.class,
          ColumnType.DOUBLE,
          Boolean.class,
          ColumnType.BOOLEAN,
          String.class,
          ColumnType.TEXT,
          Instant.class,
          ColumnType.TIME,
          BigDecimal.class,
          ColumnType.DECIMAL,
          double[].class,
          ColumnType.DOUBLE_ARRAY);

  private final Set<String> leftOut;
  private final Map<String, List<@Nullable Object>> cells = new LinkedHashMap<>();
  private final Map<String, ColumnType> typesOfMissing = new LinkedHashMap<>();
  private int size;
  private boolean onlyNulls = true;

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
            component.getType().isEnum()
                ? ColumnType.TEXT
                : DECLARED_TYPES.get(component.getType()));
      }
    } else if (value != null) {
      put(VALUE, value, null);
    }
    onlyNulls &= value == null;
    size++;
  }

  /** The cell of this name that {@link #add} would find in a Map or a record, or null. */
  public static @Nullable Object cell(@Nullable Object value, String name) {
    if (value instanceof Map<?, ?> map) {
      // A sorted map of other keys would throw if it were asked for a string.
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (name.equals(entry.getKey())) {
          return plain(entry.getValue());
        }
      }
    } else if (value instanceof Record record) {
      for (RecordComponent component : Records.components(record)) {
        if (component.getName().equals(name)) {
          return plain(Records.read(record, component));
        }
      }
    }
    return null;
  }

  /** The rows so far, with these times. */
  public Timetable build(TimeColumn times) {
    TimetableBuilder table = Timetable.builder().times(times);
    if (onlyNulls) {
      table.column(VALUE, Column.repeat(GUESS, null, size));
    }
    cells.forEach((name, values) -> {
      if (values.stream().anyMatch(Objects::nonNull)) {
        table.values(name, padded(values));
      } else {
        table.column(name, Column.repeat(typesOfMissing.getOrDefault(name, GUESS), null, size));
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
    padded(cells.computeIfAbsent(name, unused -> new ArrayList<>())).add(plain(cell));
  }

  private static @Nullable Object plain(@Nullable Object cell) {
    if (cell instanceof double[] array) {
      return array.clone();
    }
    return cell instanceof Enum<?> constant ? constant.name() : cell;
  }

  private List<@Nullable Object> padded(List<@Nullable Object> values) {
    while (values.size() < size) {
      values.add(null);
    }
    return values;
  }
}
