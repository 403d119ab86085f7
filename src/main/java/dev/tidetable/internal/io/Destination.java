package dev.tidetable.internal.io;

/** Somewhere that rows can be written to. */
public interface Destination {
  /** Starts a write, of which nothing is seen until it is committed. */
  TableSink write();
}
