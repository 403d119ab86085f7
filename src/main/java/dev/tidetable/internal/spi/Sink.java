package dev.tidetable.internal.spi;

import java.util.Collection;

/** Somewhere that rows can be written to. It holds settings, and opens nothing itself. */
public interface Sink {
  String name();

  /** Starts a write, of which nothing is seen until it is committed. */
  SinkWriter write();

  /** Whether a write would take the place of rows that are there now. */
  default boolean replacesRows() {
    return false;
  }

  /**
   * Starts a write that shares the commits of one of these, if it can. Committing either then
   * commits both.
   */
  default SinkWriter writeWith(Collection<SinkWriter> open) {
    return write();
  }

  /** Whether both write to one place. */
  default boolean isSameAs(Sink other) {
    return equals(other);
  }

  /** Whether it writes to the file of this name, or to one that this glob stands for. */
  default boolean writesTo(String file) {
    return false;
  }
}
