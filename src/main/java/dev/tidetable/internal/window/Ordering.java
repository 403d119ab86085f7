package dev.tidetable.internal.window;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.options.Order;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reader of a topic has to do for the order of a run's rows.
 *
 * @param matters whether a row that came late would change a result, or be rejected
 * @param looksAhead whether to pass over a backlog before it is read
 * @param timesSilence whether timers need to know when the reader has caught up
 */
public record Ordering(
    List<String> groupBy, boolean matters, boolean looksAhead, boolean timesSilence)
    implements Serializable {
  /** For plain reading. */
  public static final Ordering NONE = new Ordering(List.of(), false, false, false);

  /**
   * For a run.
   *
   * @param lookAhead as the user chose, or null
   */
  public static Ordering of(
      WindowSpec spec, Chain chain, boolean resumable, @Nullable Boolean lookAhead) {
    boolean byTime = spec.order() == Order.TIME;
    boolean losesNone = spec.keepsLateRows() && chain.takesLateRows();
    return new Ordering(
        spec.groupBy(),
        byTime && (!losesNone || chain.combinesRows()),
        byTime && (lookAhead == null ? !(resumable && losesNone) : lookAhead),
        spec.timesSilence(chain));
  }
}
