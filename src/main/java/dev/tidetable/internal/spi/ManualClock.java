package dev.tidetable.internal.spi;

import java.time.InstantSource;

/** A clock that a test moves. Runs that go by it work in that test's thread. */
public interface ManualClock extends InstantSource {
  /**
   * Runs {@code watcher} after every write and every move of the clock, until the result is run.
   */
  Runnable watch(Runnable watcher);
}
