package dev.tidetable.internal.plan;

import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.FunctionFailure;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Follows the columns through a chain, as far as its steps tell what they give. */
public final class Steps {

  private Steps() {}

  /** The way out for a column that a run with so many inputs has not met. */
  static String ifLater(int inputs) {
    return ". If it comes only later, give its type with --schema"
        + (inputs > 1 ? " NAME=FILE, for the input that will have it" : "");
  }

  /** The chain to run. It refuses a step that names a column which it will not get. */
  public static Chain prepare(Chain chain, StepContext first) {
    List<StreamFunction<?>> prepared = new ArrayList<>();
    Optional<Schema> columns = first.columns();
    for (StreamFunction<?> step : chain.steps()) {
      try {
        columns.ifPresent(given -> requireColumns(step, given, prepared, first.inputs().size()));
        StreamFunction<?> ready =
            step.prepare(context(first, columns, chain.steps(), prepared.size()));
        prepared.add(ready);
        columns = columns.flatMap(ready::resultSchema).map(results -> withGroup(results, first));
      } catch (UsageException e) {
        throw new UsageException(StepName.shown(step) + ": " + e.getMessage());
      } catch (TidetableException e) {
        throw new TidetableException(StepName.shown(step) + ": " + e.getMessage(), e);
      }
    }
    return new Chain(prepared);
  }

  private static StepContext context(
      StepContext first, Optional<Schema> columns, List<StreamFunction<?>> steps, int position) {
    return new StepContext(
        first.inputs(),
        first.emptyInputs(),
        columns,
        first.groupBy(),
        first.zone(),
        first.closeAfter(),
        first.rowWindows(),
        steps.subList(0, position),
        steps.subList(position + 1, steps.size()));
  }

  private static void requireColumns(
      StreamFunction<?> step, Schema given, List<StreamFunction<?>> before, int inputs) {
    for (String name : step.columns().names()) {
      if (!given.has(name)) {
        boolean passedOn = before.stream().allMatch(earlier -> earlier.columns().readsOthers());
        boolean couldKeep = before.stream().allMatch(StreamFunction::rowWise);
        throw new TidetableException(
            Spelling.unknown("column", name, given.names())
                + (passedOn ? ifLater(inputs) : couldKeep ? FunctionFailure.keepHint(name) : ""));
      }
    }
  }

  /** A step's results get the group's columns, first, where they lack them. */
  private static Schema withGroup(Schema results, StepContext first) {
    Schema group = Schema.EMPTY;
    for (String name : first.groupBy()) {
      group =
          results.has(name) ? group : group.with(name, first.columns().orElseThrow().type(name));
    }
    return group.merge(results);
  }
}
