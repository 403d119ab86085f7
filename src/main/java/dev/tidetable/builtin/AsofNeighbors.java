package dev.tidetable.builtin;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.expression.Expression;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Refuses steps around an {@link Asof} that the rows of its {@code with} input would mislead. */
final class AsofNeighbors {
  private final String with;
  private final StepContext context;
  private final Map<String, Set<String>> columns;

  /** Inputs whose rows an earlier asof has used up by the step at hand. */
  private final Set<String> joined = new HashSet<>();

  /** Columns of other inputs to which an earlier step has given values in the rows of with. */
  private final Set<String> filled = new HashSet<>();

  /** {@code columns} has those of each input's rows, as they reach the join. */
  AsofNeighbors(String with, StepContext context, Map<String, Set<String>> columns) {
    this.with = with;
    this.context = context;
    this.columns = columns;
  }

  void check() {
    for (StreamFunction<?> step : context.before()) {
      requireRowsKept(step);
      requireSourceKept(step);
      switch (step) {
        case Asof earlier -> joined.add(earlier.with());
        case Filter filter -> requirePassing(filter);
        case MapColumns map -> map.expressions().forEach(this::noteComputed);
        case FillMissing fill when fill.value() != null -> filled.addAll(resultsOf(fill));
        default -> combinedBy(step).forEach(name -> requireUnshared(step, name));
      }
    }
    for (StreamFunction<?> step : context.after()) {
      if (step instanceof TimedFunction || step.windows().isPresent()) {
        break; // Windows are cut anew here, where the rows of with are gone.
      }
      if (context.rowWindows() && !step.rowWise()) {
        throw new UsageException(
            ("the rows of %s would count towards the row windows of %s, as windows are cut before"
                    + " the first step; give --duration, or run %2$s on the join's output%s")
                .formatted(
                    with,
                    nameOf(step),
                    step instanceof Builtin
                        ? ""
                        : ". If any windows will do for it, let its rowWise() return true"));
      }
    }
  }

  private static void requireRowsKept(StreamFunction<?> step) {
    if (step instanceof Unpack) {
      throw new UsageException(
          "unpack before it would drop the rows that have no array, and move the others in time;"
              + " put it after asof");
    }
    if (step instanceof Retime || step instanceof Pivot) {
      throw new UsageException(
          nameOf(step)
              + " before it would make one row of several inputs' rows; put it after asof");
    }
  }

  private static void requireSourceKept(StreamFunction<?> step) {
    boolean replaces =
        switch (step) {
          case MapColumns map -> map.expressions().containsKey(Timetable.SOURCE);
          case FillMissing fill -> Timetable.SOURCE.equals(fill.as());
          case ColumnFunction<?> function -> Timetable.SOURCE.equals(function.output().as());
          default -> false;
        };
    if (replaces) {
      throw new UsageException(
          "an earlier step replaces the column source, which tells the inputs apart; put it after"
              + " asof, or give its result another name");
    }
  }

  /** A filter that is meant for the other inputs would leave every row without a match. */
  private void requirePassing(Filter filter) {
    Expression where = Expression.condition(filter.where());
    if (context.columns().isPresent() && !where.canBeTrue(knownCells(where, Set.of()))) {
      throw new UsageException(
          "the filter before it drops every row of "
              + with
              + ", so nothing could match; put it after asof");
    }
  }

  private void noteComputed(String name, String text) {
    Expression expression = Expression.of(text);
    if (expression.canHaveValue(knownCells(expression, filled))) {
      filled.add(name);
    } else {
      filled.remove(name);
    }
  }

  /** What is certain of a row of with: its source, and that others' columns are missing. */
  private Timetable knownCells(Expression expression, Set<String> unknown) {
    Timetable row = Timetable.builder().times(Instant.EPOCH).text(Timetable.SOURCE, with).build();
    for (String name : expression.addColumnsTo(Columns.only(), Set.of(Timetable.SOURCE)).names()) {
      if (!has(with, name) && !unknown.contains(name)) {
        row = row.with(name, Column.repeat(ColumnType.TEXT, null, 1));
      }
    }
    return row;
  }

  /** The columns whose values a step carries from row to row, whichever input they are from. */
  private List<String> combinedBy(StreamFunction<?> step) {
    List<String> read = step.columns().names();
    return switch (step) {
      case FillMissing fill -> ColumnList.names(fill.column());
      case ColumnFunction<?> function -> ColumnList.names(function.column());
      case Counter counter -> ColumnList.names(counter.column());
      case StatelessFunction alone when alone.rowWise() -> List.of();
      default ->
          read.contains(Timetable.SOURCE)
              ? List.of()
              : read.stream().filter(name -> !context.groupBy().contains(name)).toList();
    };
  }

  private void requireUnshared(StreamFunction<?> step, String name) {
    for (String other : columns.keySet()) {
      if (!other.equals(with)
          && !joined.contains(other)
          && has(other, name)
          && (has(with, name) || filled.contains(name))) {
        throw new UsageException(
            "%s before it would mix the %s of %s with that of %s; put it after asof%s"
                .formatted(
                    nameOf(step),
                    name,
                    other,
                    with,
                    step instanceof Builtin
                        ? ""
                        : ". If it tells the inputs apart, name source in its columns()"));
      }
    }
  }

  private boolean has(String input, String name) {
    return columns.getOrDefault(input, Set.of()).contains(name);
  }

  private static List<String> resultsOf(FillMissing fill) {
    List<String> names = ColumnList.names(fill.column());
    String as = fill.as();
    return as == null
        ? names
        : names.stream().map(name -> ColumnList.resultName(names, name, as)).toList();
  }

  private static String nameOf(StreamFunction<?> step) {
    return step instanceof Builtin || step instanceof Retime
        ? step.getClass().getSimpleName().toLowerCase(Locale.ROOT)
        : "your function";
  }
}
