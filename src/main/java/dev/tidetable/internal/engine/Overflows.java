package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.table.TidetableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells which failures of a step are overflows that a run can go on from, and how. It is asked only
 * after a failure.
 */
final class Overflows {
  private final Chain chain;
  private final Map<Integer, Boolean> immutable = new HashMap<>();

  Overflows(Chain chain) {
    this.chain = chain;
  }

  /**
   * Whether Tidetable's own arithmetic failed, and the step's state is as it was. Any other
   * exception in a user's code is for the user to mend. No built-in overflows once it has changed
   * its state.
   */
  boolean canGoOn(int step, TidetableException failure) {
    return failure.getCause() instanceof TidetableException
        && Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(ArithmeticException.class::isInstance)
        && (StepName.isBuiltIn(chain.steps().get(step).getClass()) || hasImmutableState(step));
  }

  /**
   * Whether the steps before this one can be put back to before the window. A join would forget the
   * good rows of its other input, unless the window can be halved down to the row to blame.
   */
  boolean canUndoBefore(int step) {
    return (chain.leadingInputs().isEmpty() || chain.rowWise())
        && IntStream.range(0, step).allMatch(this::hasImmutableState);
  }

  private boolean hasImmutableState(int step) {
    return immutable.computeIfAbsent(
        step, unused -> new Chain(List.of(chain.steps().get(step))).hasImmutableStates());
  }
}
