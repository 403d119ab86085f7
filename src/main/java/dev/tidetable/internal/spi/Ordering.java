package dev.tidetable.internal.spi;

import java.io.Serializable;
import java.util.List;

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
}
