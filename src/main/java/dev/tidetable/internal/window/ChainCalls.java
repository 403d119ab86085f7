package dev.tidetable.internal.window;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Calls the steps on a group's window, and passes on the first of their notices. */
final class ChainCalls {
  /** How a call went. */
  sealed interface Outcome {}

  record Results(Timetable rows) implements Outcome {}

  /** A whole number went past 64 bits. The group's states are as they were. */
  record Overflow(String reason) implements Outcome {}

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
    Object[] before = survivesOverflow && states.length > 1 ? states.clone() : states;
    try {
      return new Results(chain.apply(window.withNotices(firstNotice), states));
    } catch (TidetableException failure) {
      // A state that is changed in place could be half way through the window.
      if (!survivesOverflow || !isOverflow(failure) || !chain.hasImmutableStates()) {
        throw failure;
      }
      System.arraycopy(before, 0, states, 0, states.length);
      return new Overflow(String.valueOf(failure.getMessage()));
    }
  }

  /** Of Tidetable's own arithmetic. Any exception in a user's code is for the user to mend. */
  private static boolean isOverflow(TidetableException failure) {
    return failure.getCause() instanceof TidetableException
        && ExceptionUtils.getRootCause(failure) instanceof ArithmeticException;
  }

  private void noticeOnce(String message) {
    if (!noticed) {
      noticed = true;
      output.notice(message);
    }
  }
}
