package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Calls the steps on a group's window, and passes on all that they give. */
final class ChainCalls implements Window.Listener {
  /** How a call went. */
  sealed interface Outcome {}

  record Results(Timetable rows) implements Outcome {}

  /**
   * A whole number went past 64 bits, or past what a double holds. The group's states are as they
   * were.
   */
  record Overflow(String reason) implements Outcome {}

  private static final int MOST_DELAYS = 256;

  private final Chain chain;
  private final boolean rowWise;
  private final boolean survivesOverflow;
  private final EngineOutput output;
  private final Counts counts;
  private final Set<String> namedOutputs;

  /** What the present call has given besides its results. It counts only if the call succeeds. */
  private final List<BiConsumer<String, Batch>> given = new ArrayList<>();

  private boolean reportedRejection;
  private boolean noticed;

  ChainCalls(Chain chain, boolean survivesOverflow, Counts counts, EngineOutput output) {
    this.counts = counts;
    this.namedOutputs = chain.namedOutputs();
    this.chain = chain;
    this.rowWise = chain.rowWise();
    this.survivesOverflow = survivesOverflow;
    this.output = output;
  }

  /** Whether the results are the same wherever windows are cut. */
  boolean isRowWise() {
    return rowWise;
  }

  Outcome apply(Window window, Group group) {
    given.clear();
    Object[] states = group.states(chain);
    Object[] before = survivesOverflow ? copyOf(states) : states;
    try {
      return new Results(chain.apply(window.withListener(this), states));
    } catch (TidetableException failure) {
      if (!survivesOverflow || !isOverflow(failure) || !canTakeBack(states)) {
        throw failure;
      }
      given.clear();
      System.arraycopy(before, 0, states, 0, states.length);
      return new Overflow(String.valueOf(failure.getMessage()));
    }
  }

  /** Passes on the last call's results, and what else it gave. */
  void deliver(String id, Timetable results, Batch window) {
    counts.add(Figure.ROWS_OUT, results.rowCount());
    output.results(Outputs.MAIN, id, results, window);
    for (BiConsumer<String, Batch> more : given) {
      more.accept(id, window);
    }
    given.clear();
  }

  @Override
  public void write(String name, Timetable rows) {
    if (!namedOutputs.contains(name)) {
      throw new TidetableException(
          "it writes to the output \"" + name + "\", so its namedOutputs() has to name that");
    }
    given.add((id, window) -> {
      counts.add(Figure.ROWS_OUT, rows.rowCount());
      output.results(name, id, rows, window);
    });
  }

  @Override
  public void reject(Timetable rows, String reason) {
    if (rows.isEmpty()) {
      return;
    }
    String step = chain.currentStep();
    given.add((id, window) -> {
      if (!reportedRejection) {
        reportedRejection = true;
        output.notice(step + " rejected " + Amounts.of(rows.rowCount(), "row") + ": " + reason);
      }
      counts.add(Figure.REJECTED, rows.rowCount());
      output.rejectedByStep(step, id, rows, reason);
    });
  }

  /** A filter changes its few delays in place, so those are copied too. */
  private static Object[] copyOf(Object[] states) {
    Object[] copy = new Object[states.length];
    for (int i = 0; i < copy.length; i++) {
      copy[i] = states[i] instanceof double[] few && isFilter(few) ? few.clone() : states[i];
    }
    return copy;
  }

  /** Any other state that is changed in place could be half way through the window. */
  private boolean canTakeBack(Object[] states) {
    return chain.hasImmutableStates() || Arrays.stream(states).allMatch(ChainCalls::isFilter);
  }

  private static boolean isFilter(Object state) {
    return state instanceof double[] delays && delays.length <= MOST_DELAYS;
  }

  /** Of Tidetable's own arithmetic. Any exception in a user's code is for the user to mend. */
  private static boolean isOverflow(TidetableException failure) {
    return failure.getCause() instanceof TidetableException
        && Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(ArithmeticException.class::isInstance);
  }

  @Override
  public void notice(String message) {
    if (!noticed) {
      noticed = true;
      output.notice(message);
    }
  }
}
