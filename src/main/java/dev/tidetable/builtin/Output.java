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

  /** What a function of one column of numbers has to read to give this output. */
  public Columns reading(String column) {
    if (keep.equals(ALL)) {
      return Columns.all().number(column);
    }
    Columns columns = Columns.only().number(column);
    for (String name : keep) {
      columns = columns.any(name);
    }
    return columns;
  }

  /** The result table: what is kept of {@code input}, then {@code result}. */
  public Timetable table(Timetable input, String usualName, Column result) {
    String name = as == null ? usualName : as;
    if (as == null && input instanceof Window window && window.groupBy().contains(name)) {
      throw wouldReplace(name);
    }
    if (keep.isEmpty()) {
      return input.withOnly(name, result);
    }
    Timetable kept = keep.equals(ALL) ? input : input.select(keptNames(input));
    if (as == null && kept.schema().has(name)) {
      String other = "body." + name;
      // One event may bring such a column at any time, and must not stop a run for good.
      if (!keep.equals(ALL) || kept.schema().has(other) || !(input instanceof Window window)) {
        throw wouldReplace(name);
      }
      window.notice(
          "the input's column \"%s\" is kept as \"%s\"; as=NAME gives the result another name"
              .formatted(name, other));
      kept = kept.with(other, kept.column(name));
    }
    return kept.with(name, result);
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
