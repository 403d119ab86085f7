package dev.tidetable.builtin;

import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.expression.Expression;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which side of an {@link Asof} has which columns, as far as that is known before the first row.
 * The merged table does not say: a cell of another input's column is just missing.
 *
 * @param left the columns of the rows that are kept
 * @param right those of the input that they are joined with
 * @param elsewhere those of every input but that one, even if it has been joined already
 * @param leftTypes for those of {@code left} that the merge has widened
 * @param rightTypes likewise for {@code right}
 * @param leftName what goes before a name that the kept rows have to give way for
 * @param passing inputs that a later step joins, whose rows are left as they are
 * @param learns whether some input's columns can only be told from its rows
 * @param expected columns that later steps read, which have to be there before they have a value
 */
record AsofSides(
    List<String> left,
    List<String> right,
    Set<String> elsewhere,
    Map<String, Narrowing> leftTypes,
    Map<String, Narrowing> rightTypes,
    List<String> groupBy,
    String leftName,
    Set<String> passing,
    boolean learns,
    List<String> expected)
    implements Serializable {
  /** A column's type in the merged table, and the one that it had in its own input. */
  record Narrowing(ColumnType merged, ColumnType own) implements Serializable {
    Column apply(Column column) {
      try {
        return column.type() == merged ? column.as(own) : column;
      } catch (TidetableException widenedSince) {
        return column;
      }
    }
  }

  /** It refuses a join that could match nothing. */
  static AsofSides of(Asof asof, StepContext context) {
    Set<String> joined = joinedBy(context.before());
    requireJoinable(asof.with(), joined, context);
    Set<String> computed = new HashSet<>();
    Map<String, Set<String>> columns = columnsByInput(asof.with(), context, computed);
    List<String> others =
        columns.keySet().stream().filter(input -> !input.equals(asof.with())).toList();
    List<String> kept = others.stream().filter(input -> !joined.contains(input)).toList();
    List<String> right = union(columns, List.of(asof.with()));
    boolean learns = context.inputs().isEmpty() || !context.emptyInputs().isEmpty();
    if (columns.containsKey(asof.with()) && !context.emptyInputs().contains(asof.with())) {
      requireColumns(asof, right, union(columns, others), context);
    }
    new AsofNeighbors(asof.with(), context, columns).check();
    return new AsofSides(
        union(columns, kept),
        right,
        Set.copyOf(union(columns, others)),
        narrowings(context.inputs(), kept, computed),
        narrowings(context.inputs(), List.of(asof.with()), computed),
        context.groupBy(),
        kept.size() == 1 ? kept.getFirst() : "other",
        joinedBy(context.after()),
        learns,
        learns ? readBy(context.after()) : List.of());
  }

  private static void requireJoinable(String with, Set<String> joined, StepContext context) {
    if (joined.contains(with)) {
      throw new UsageException(
          "an earlier asof has used up the rows of "
              + with
              + "; give that input again under another name, as --in NAME=STREAM");
    }
    if (context.groupBy().contains(Timetable.SOURCE)) {
      throw new UsageException(
          "rows that are grouped by source never meet those of "
              + with
              + "; group by what the inputs share. An input's own column source is body.source");
    }
    if (context.columns().filter(given -> !given.has(Timetable.SOURCE)).isPresent()) {
      throw new UsageException(
          "an earlier step drops the column source, which tells the inputs apart; keep it there, or"
              + " put asof first");
    }
  }

  private static void requireColumns(
      Asof asof, List<String> right, List<String> others, StepContext context) {
    boolean mayBeComputed = context.columns().isEmpty() && !context.before().isEmpty();
    for (String name : asof.names()) {
      if (!right.contains(name)
          && !name.equals(Timetable.TIMESTAMP)
          && (!mayBeComputed || others.contains(name))) {
        throw new TidetableException(
            asof.with() + " has " + Spelling.unknown("column", name, right));
      }
    }
  }

  /** The columns of each input's rows once the earlier steps have run. */
  private static Map<String, Set<String>> columnsByInput(
      String with, StepContext context, Set<String> computed) {
    Map<String, Set<String>> columns = new LinkedHashMap<>();
    context
        .inputs()
        .forEach((input, schema) -> columns.put(input, new LinkedHashSet<>(schema.names())));
    Set<String> neverKept = new HashSet<>(joinedBy(context.before()));
    neverKept.addAll(joinedBy(context.after()));
    neverKept.add(with);
    for (StreamFunction<?> step : context.before()) {
      if (step instanceof MapColumns map) {
        map.expressions().forEach((name, text) -> addComputed(columns, name, text, context));
        computed.addAll(map.expressions().keySet());
      } else if (step instanceof Asof earlier) {
        List<String> given = resultsOf(earlier, columns);
        columns.forEach((input, own) -> own.addAll(neverKept.contains(input) ? List.of() : given));
      } else {
        resultsByColumn(step, context)
            .forEach((read, given) -> {
              columns.values().stream()
                  .filter(own -> own.contains(read))
                  .forEach(own -> own.addAll(given));
              computed.addAll(given);
            });
      }
    }
    // What any other step has added may be in the rows of every input.
    List<String> known = union(columns, List.copyOf(columns.keySet()));
    for (String name : context.columns().orElse(Schema.EMPTY).names()) {
      if (!known.contains(name) && !name.equals(Timetable.SOURCE)) {
        columns.values().forEach(own -> own.add(name));
      }
    }
    return columns;
  }

  /** A computed column belongs to the inputs that have all that it is computed from. */
  private static void addComputed(
      Map<String, Set<String>> columns, String name, String expression, StepContext context) {
    List<String> read =
        Expression.of(expression).addColumnsTo(Columns.only(), Set.of(Timetable.SOURCE)).names();
    List<Set<String>> having =
        columns.values().stream().filter(own -> own.containsAll(read)).toList();
    (having.isEmpty() && context.emptyInputs().isEmpty() ? columns.values() : having)
        .forEach(own -> own.add(name));
  }

  /** A result is missing wherever its column is, so it belongs to the same inputs. */
  private static Map<String, List<String>> resultsByColumn(
      StreamFunction<?> step, StepContext context) {
    if (step instanceof Counter counter) {
      return counter.resultNames();
    }
    if (!(step instanceof ColumnFunction<?> function && step instanceof Builtin)) {
      return Map.of();
    }
    if (!(function.prepare(context) instanceof EachColumn<?> several)) {
      return Map.of(ColumnList.only(function.column()), resultsOf(function));
    }
    Map<String, List<String>> results = new LinkedHashMap<>();
    several
        .parts()
        .forEach((name, part) ->
            results.put(
                name,
                resultsOf((ColumnFunction<?>) part).stream()
                    .map(result -> ColumnList.prefixed(name, result))
                    .toList()));
    return Collections.unmodifiableMap(results);
  }

  private static List<String> resultsOf(ColumnFunction<?> function) {
    if (function.output().as() != null) {
      return List.of(function.output().as());
    }
    List<String> read = function.columns().names();
    Schema input = Schema.of(read, Collections.nCopies(read.size(), ColumnType.DOUBLE));
    return function.resultSchema(input).orElseThrow().names().stream()
        .filter(name -> !read.contains(name))
        .toList();
  }

  private static List<String> resultsOf(Asof earlier, Map<String, Set<String>> columns) {
    List<String> elsewhere =
        union(
            columns,
            columns.keySet().stream().filter(input -> !input.equals(earlier.with())).toList());
    List<String> given = new ArrayList<>(List.of(earlier.with() + "." + Timetable.TIMESTAMP));
    for (String name : union(columns, List.of(earlier.with()))) {
      given.add(elsewhere.contains(name) ? earlier.with() + "." + name : name);
    }
    return given;
  }

  private static Map<String, Narrowing> narrowings(
      Map<String, Schema> inputs, List<String> side, Set<String> computed) {
    Schema merged = inputs.values().stream().reduce(Schema.EMPTY, Schema::merge);
    Schema own =
        side.stream()
            .map(input -> inputs.getOrDefault(input, Schema.EMPTY))
            .reduce(Schema.EMPTY, Schema::merge);
    return own.names().stream()
        .filter(name -> own.type(name) != merged.type(name) && !computed.contains(name))
        .collect(
            Collectors.toUnmodifiableMap(
                name -> name, name -> new Narrowing(merged.type(name), own.type(name))));
  }

  /** What these steps read of the first one's input, as far as that can be followed. */
  private static List<String> readBy(List<StreamFunction<?>> steps) {
    Set<String> read = new LinkedHashSet<>();
    Set<String> computed = new HashSet<>();
    for (StreamFunction<?> step : steps) {
      if (step instanceof Asof) {
        break; // It sees to its own columns, and to those of the steps after it.
      }
      step.columns().names().stream().filter(name -> !computed.contains(name)).forEach(read::add);
      if (step instanceof MapColumns map) {
        computed.addAll(map.expressions().keySet());
      } else if (!(step instanceof Filter || step instanceof Tee)) {
        break;
      }
    }
    return List.copyOf(read);
  }

  private static Set<String> joinedBy(List<StreamFunction<?>> steps) {
    return steps.stream()
        .filter(Asof.class::isInstance)
        .map(step -> ((Asof) step).with())
        .collect(Collectors.toUnmodifiableSet());
  }

  private static List<String> union(Map<String, Set<String>> columns, List<String> inputs) {
    return inputs.stream()
        .flatMap(input -> columns.getOrDefault(input, Set.of()).stream())
        .distinct()
        .toList();
  }
}
