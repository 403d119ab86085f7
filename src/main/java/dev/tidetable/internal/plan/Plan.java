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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
    MergedColumns merged = found.size() == 1 ? null : MergedColumns.of(spec, found, read);
    Schema columns =
        merged == null
            ? MergedColumns.only(found.getFirst().schema(), read::reads)
            : merged.known();
    Map<String, Schema> inputs =
        merged == null ? Map.of(spec.first().name(), columns) : merged.own();
    Set<String> empty = new HashSet<>();
    for (int i = 0; i < found.size(); i++) {
      String name = spec.inputs().get(i).name();
      if (!found.get(i).survey().hadRows()) {
        empty.add(name);
      } else if (merged != null) {
        requireGroup(name, Objects.requireNonNull(inputs.get(name)), found.get(i), groupBy);
      }
    }
    for (String name : empty.isEmpty() ? read.names() : List.<String>of()) {
      if (!columns.has(name)) {
        List<String> known =
            found.stream()
                .flatMap(input -> input.allNames().get().stream())
                .distinct()
                .filter(other -> !other.equals(name))
                .toList();
        throw new TidetableException(
            "in "
                + spec.describeInputs()
                + " there is "
                + Spelling.unknown("column", name, known)
                + (spec.first().source().isEndless() ? Steps.ifLater(found.size()) : ""));
      }
    }
    StepContext first =
        spec.windows()
            .context(
                Collections.unmodifiableMap(inputs),
                Set.copyOf(empty),
                Optional.of(columns).filter(unused -> empty.isEmpty()));
    return new Plan(
        spec, merged == null ? null : merged.merge(), Steps.prepare(spec.chain(), first));
  }

  /** An input that lacked one would form a group of its own, and meet no row of the others. */
  private static void requireGroup(
      String input, Schema own, InputColumns found, List<String> groupBy) {
    for (String name : groupBy) {
      if (!own.has(name) && !name.equals(Timetable.SOURCE)) {
        throw new TidetableException(
            "--group-by needs its columns in every input, but "
                + input
                + " has "
                + Spelling.unknown("column", name, found.allNames().get()));
      }
    }
  }
}
