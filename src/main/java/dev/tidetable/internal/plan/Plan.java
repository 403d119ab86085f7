package dev.tidetable.internal.plan;

import dev.tidetable.function.StepContext;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A run that is ready for its first row: its inputs' columns are known, and its steps are checked
 * against them and prepared. A runtime executes nothing else.
 *
 * @param merge null if there is one input
 */
public record Plan(RunSpec spec, @Nullable Merge merge, Chain chain) {
  /** {@code found} has an entry for each of the spec's inputs, in their order. */
  public static Plan compile(RunSpec spec, List<InputColumns> found) {
    List<String> groupBy = spec.windows().groupBy();
    Columns read = spec.chain().columns(groupBy);
    Map<String, Schema> inputs = new LinkedHashMap<>();
    Map<String, Schema> owned = new LinkedHashMap<>();
    Set<String> empty = new HashSet<>();
    // One --schema for all inputs gives types, but does not say whose a column is.
    boolean sharesSchema =
        found.size() > 1
            && spec.inputs().stream()
                    .map(input -> input.source().readOptions().schema())
                    .distinct()
                    .count()
                == 1;
    for (int i = 0; i < found.size(); i++) {
      Input input = spec.inputs().get(i);
      List<String> notOwn = sharesSchema ? found.get(i).unseen() : List.of();
      Schema schema = only(found.get(i).schema(), read::reads);
      inputs.put(input.name(), input.request().slot().rename(schema));
      owned.put(
          input.name(),
          input.request().slot().rename(only(schema, name -> !notOwn.contains(name))));
      if (!found.get(i).isComplete()) {
        empty.add(input.name());
      }
    }
    Merge merge = found.size() == 1 ? null : Merge.of(inputs, read);
    Schema columns = merge == null ? inputs.values().iterator().next() : merge.schema();
    boolean isComplete = empty.isEmpty();
    for (int i = 0; merge != null && i < found.size(); i++) {
      requireGroup(spec.inputs().get(i).name(), found.get(i), groupBy);
    }
    for (String name : isComplete ? read.names() : List.<String>of()) {
      if (!columns.has(name)) {
        List<String> known =
            found.stream().flatMap(input -> input.allNames().get().stream()).distinct().toList();
        throw new TidetableException(
            "in "
                + spec.describeInputs()
                + " there is "
                + Spelling.unknown("column", name, known)
                + (spec.first().source().isEndless() ? Steps.IF_LATER : ""));
      }
    }
    StepContext first =
        new StepContext(
            Collections.unmodifiableMap(owned),
            Set.copyOf(empty),
            Optional.of(columns).filter(unused -> isComplete),
            groupBy,
            spec.windows().zone(),
            spec.windows().duration() == null,
            List.of(),
            List.of());
    return new Plan(spec, merge, Steps.prepare(spec.chain(), first));
  }

  /** An input that lacked one would form a group of its own, and meet no row of the others. */
  private static void requireGroup(String input, InputColumns found, List<String> groupBy) {
    for (String name : groupBy) {
      if (found.isComplete()
          && (!found.schema().has(name) || found.unseen().contains(name))
          && !name.equals(Timetable.SOURCE)) {
        throw new TidetableException(
            "--group-by needs its columns in every input, but "
                + input
                + " has "
                + Spelling.unknown("column", name, found.allNames().get()));
      }
    }
  }

  private static Schema only(Schema all, Predicate<String> wanted) {
    List<String> names = all.names().stream().filter(wanted).toList();
    return Schema.of(names, names.stream().map(all::type).toList());
  }
}
