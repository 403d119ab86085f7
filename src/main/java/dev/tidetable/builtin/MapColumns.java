package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.expression.Expression;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Adds or replaces columns, each computed by an expression. */
@Description(
    value = "Adds or replaces columns, each computed by an expression.",
    result = "The input with those columns. An expression sees the columns set before it.",
    example = "'fahrenheit=temp * 9 / 5 + 32'")
public record MapColumns(
    @Parameter("a column and its expression; one or more") Map<String, String> expressions)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {
  private static final Memo<String, Expression> PARSED = new Memo<>(Expression::of);

  /** Checks the names and the expressions, which are computed in the map's order. */
  public MapColumns {
    if (expressions.isEmpty()) {
      throw new UsageException("give a column to compute, such as 'kelvin=temp + 273.15'");
    }

    expressions = Collections.unmodifiableMap(new LinkedHashMap<>(expressions));
    expressions.keySet().forEach(Checks::columnName);
    expressions.values().forEach(PARSED::get);
  }

  /** Computes one column. */
  public MapColumns(String name, String expression) {
    this(Map.of(name, expression));
  }

  /** Computes these columns, and then one more. */
  public MapColumns and(String name, String expression) {
    Map<String, String> more = new LinkedHashMap<>(expressions);
    if (more.put(name, expression) != null) {
      throw new UsageException(name + " is given twice");
    }
    return new MapColumns(more);
  }

  @Override
  public Timetable apply(Window window) {
    Timetable table = window;
    for (Map.Entry<String, String> column : expressions.entrySet()) {
      table =
          table.with(column.getKey(), PARSED.get(column.getValue()).evaluate(table, window.zone()));
    }
    return table;
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    Columns read = Columns.all();
    Set<String> computed = new HashSet<>();
    for (Map.Entry<String, String> column : expressions.entrySet()) {
      read = PARSED.get(column.getValue()).addColumnsTo(read, computed);
      computed.add(column.getKey());
    }
    return read;
  }
}
