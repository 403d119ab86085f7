package dev.tidetable.internal.spi;

import dev.tidetable.table.ColumnType;
import java.io.Serializable;
import java.util.List;

/**
 * What a run has decided about its columns since it surveyed its inputs. The list of decisions only
 * grows, and all the run's decoders go by it, so they take the same events.
 */
public interface RunTypes {
  /** What a decision is about. */
  enum Question {
    /** The type of a column that the survey did not see. */
    NEW_COLUMN,
    /**
     * Whether a column of whole numbers becomes one of doubles, or stays long for good, to hold
     * numbers that a double cannot.
     */
    WIDENING,
    /** That keys or values are binary numbers, even those whose bytes could be text. */
    BINARY
  }

  /** The answer to a question about a column. The first one holds. */
  record Decision(Question question, String column, ColumnType type) implements Serializable {}

  /**
   * The decisions after the first {@code known}. If there are none, the proposed ones are made, all
   * together. So a proposal never rests on stale knowledge.
   */
  List<Decision> settle(int known, List<Decision> proposed);

  /** The decisions after the first {@code known}, as far as this process has heard of them. */
  default List<Decision> after(int known) {
    return settle(known, List.of());
  }
}
