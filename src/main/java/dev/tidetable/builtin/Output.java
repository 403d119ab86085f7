package dev.tidetable.builtin;

import dev.tidetable.function.Parameter;
import dev.tidetable.table.Column;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a row-wise function returns besides the rows' times and keys.
 *
 * <pre>{@code new Cumsum("R", Output.DEFAULT.keeping("site").named("total"))}</pre>
 *
 * @param keep the input columns to keep, or the one word {@code all}
 * @param as the result column's name, or null for the function's own
 */
public record Output(
    @Parameter(value = "input columns to keep, or all", optional = true) List<String> keep,
    @Parameter(value = "another name for the result", optional = true) @Nullable String as)
    implements Serializable {
  private static final List<String> ALL = List.of("all");

  /** Only the result column, under its usual name. */
  public static final Output DEFAULT = new Output(List.of(), null);

  /** Checks the name. The rows' times are always kept, so naming them changes nothing. */
  public Output {
    List<String> columns = new ArrayList<>(keep);
    columns.removeAll(List.of(Timetable.TIMESTAMP));
    keep = List.copyOf(columns);
    if (as != null) {
      Checks.columnName(as);
    }
  }

  /** This output with these input columns. */
  public Output keeping(String... columns) {
    return new Output(List.of(columns), as);
  }

  /** This output with every input column. */
  public Output keepingAll() {
    return new Output(ALL, as);
  }

  /** This output with another name for the result column. */
  public Output named(String name) {
    return new Output(keep, name);
  }

  /** What a function has to read to give this output for its parameter {@code column}. */
  public Columns reading(String column) {
    Columns columns = keep.equals(ALL) ? Columns.all() : Columns.only();
    for (String name : ColumnList.names(column)) {
      columns = columns.number(name);
    }
    return keep.equals(ALL) ? columns : Checks.reading(columns, keep);
  }

  /** The result table: what is kept of {@code input}, then {@code result}. */
  public Timetable table(Timetable input, String usualName, Column result) {
    String name = as == null ? usualName : as;
    requireNoGroup(input, name);
    return keep.isEmpty() ? input.withOnly(name, result) : add(input, kept(input), name, result);
  }

  /** What is kept of {@code input}, then the results under these names. */
  Timetable table(Timetable input, Map<String, Column> results) {
    Timetable table = kept(input);
    for (Map.Entry<String, Column> result : results.entrySet()) {
      requireNoGroup(input, result.getKey());
      table = add(input, table, result.getKey(), result.getValue());
    }
    return table;
  }

  private Timetable kept(Timetable input) {
    return keep.equals(ALL) ? input : input.select(keptNames(input));
  }

  private void requireNoGroup(Timetable input, String name) {
    if (as == null && input instanceof Window window && window.groupBy().contains(name)) {
      throw wouldReplace(name);
    }
  }

  private Timetable add(Timetable input, Timetable table, String name, Column result) {
    if (as != null || !table.schema().has(name)) {
      return table.with(name, result);
    }
    String other = "body." + name;
    // One event may bring such a column at any time, and must not stop a run for good.
    if (!keep.equals(ALL) || table.schema().has(other) || !(input instanceof Window window)) {
      throw wouldReplace(name);
    }
    window.notice(
        "the input's column \"%s\" is kept as \"%s\"; as=NAME gives the result another name"
            .formatted(name, other));
    return table.with(other, table.column(name)).with(name, result);
  }

  private static TidetableException wouldReplace(String name) {
    return new TidetableException(
        "the result would replace the input's column \"" + name + "\"; name it with as=NAME");
  }

  private List<String> keptNames(Timetable input) {
    List<String> names = new ArrayList<>(keep.size() + 1);
    if (input.schema().has(Timetable.KEY)) {
      names.add(Timetable.KEY);
    }
    for (String name : keep) {
      if (!names.contains(name)) {
        names.add(name);
      }
    }
    return names;
  }
}
