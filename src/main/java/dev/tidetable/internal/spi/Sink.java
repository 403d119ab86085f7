package dev.tidetable.internal.spi;

/** Somewhere that rows can be written to. It holds settings, and opens nothing itself. */
public interface Sink {
  String name();

  /** Starts a write, of which nothing is seen until it is committed. */
  SinkWriter write();

  /** Whether a write would take the place of rows that are there now. */
  default boolean replacesRows() {
    return false;
  }
}
