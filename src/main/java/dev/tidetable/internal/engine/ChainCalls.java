package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Calls the steps on a group's window, and passes on the first of their notices. */
final class ChainCalls {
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
  private final boolean survivesOverflow;
  private final EngineOutput output;
  private final Consumer<String> firstNotice = this::noticeOnce;
  private boolean noticed;

  ChainCalls(Chain chain, boolean survivesOverflow, EngineOutput output) {
    this.chain = chain;
    this.survivesOverflow = survivesOverflow;
    this.output = output;
  }

  Outcome apply(Window window, Group group) {
    Object[] states = group.states(chain);
    Object[] before = survivesOverflow ? copyOf(states) : states;
    try {
      return new Results(chain.apply(window.withNotices(firstNotice), states));
    } catch (TidetableException failure) {
      if (!survivesOverflow || !isOverflow(failure) || !canTakeBack(states)) {
        throw failure;
      }
      System.arraycopy(before, 0, states, 0, states.length);
      return new Overflow(String.valueOf(failure.getMessage()));
    }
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

  private void noticeOnce(String message) {
    if (!noticed) {
      noticed = true;
      output.notice(message);
    }
  }
}
