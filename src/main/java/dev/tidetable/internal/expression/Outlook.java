package dev.tidetable.internal.expression;

import dev.tidetable.internal.table.Kernels;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.Column;
import dev.tidetable.table.TidetableException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What an expression can give for a row of which only some cells are known. It may name an outcome
 * that never happens, but leaves out none that can.
 *
 * @param known a table of one row. A column that it lacks may hold anything
 */
record Outlook(Scope known) {
  /** A value that is no boolean counts as true. */
  enum Outcome {
    TRUE,
    FALSE,
    MISSING
  }

  private static final Set<Outcome> ANY = Set.of(Outcome.values());

  Set<Outcome> of(Node node) {
    if (isKnown(node)) {
      return computed(node);
    }
    if (!(node instanceof Call call)) {
      return ANY;
    }
    List<Set<Outcome>> operands = call.operands().stream().map(this::of).toList();
    Set<Outcome> all = EnumSet.noneOf(Outcome.class);
    for (Outcome first : operands.getFirst()) {
      all.addAll(given(first, call.operation().name(), operands));
    }
    return Set.copyOf(all);
  }

  private static Set<Outcome> given(Outcome first, String operation, List<Set<Outcome>> operands) {
    return switch (operation) {
      case "&&" -> logic(first, operands.get(1), Outcome.FALSE);
      case "||" -> logic(first, operands.get(1), Outcome.TRUE);
      case "!" -> Set.of(first == Outcome.MISSING ? first : outcome(first == Outcome.FALSE));
      case "ismissing" -> Set.of(outcome(first == Outcome.MISSING));
      case "coalesce" -> first == Outcome.MISSING ? operands.get(1) : Set.of(first);
      case "if" ->
          first == Outcome.MISSING ? Set.of(first) : operands.get(first == Outcome.TRUE ? 1 : 2);
      default -> operands.contains(Set.of(Outcome.MISSING)) ? Set.of(Outcome.MISSING) : ANY;
    };
  }

  /** As {@link Kernels#logic}. */
  private static Set<Outcome> logic(Outcome first, Set<Outcome> second, Outcome decisive) {
    Set<Outcome> all = EnumSet.noneOf(Outcome.class);
    for (Outcome other : second) {
      all.add(other == decisive || (first != decisive && other == Outcome.MISSING) ? other : first);
    }
    return all;
  }

  private boolean isKnown(Node node) {
    if (node instanceof Call call) {
      return call.operands().stream().allMatch(this::isKnown);
    }
    return !(node instanceof Node.Reference column) || known.table().schema().has(column.name());
  }

  private Set<Outcome> computed(Node node) {
    try {
      Column cell = node.evaluate(known, row -> true);
      return Set.of(
          cell.isMissing(0)
              ? Outcome.MISSING
              : outcome(!(cell instanceof BooleanColumn truth) || truth.isTrue(0)));
    } catch (Mistake | TidetableException guardedOrFoundLater) {
      return ANY;
    }
  }

  private static Outcome outcome(boolean value) {
    return value ? Outcome.TRUE : Outcome.FALSE;
  }
}
