package dev.tidetable.internal.runtime;

import dev.tidetable.internal.engine.Counts;

/** Follows a run from outside, and can ask it to stop. */
public interface RunObserver {
  /** Something that a person should hear of at once. */
  void notice(String message);

  /** The figures so far, several times a second. */
  void status(Counts counts);

  /** How much of a run that will end is done, in any one unit; {@code total} is -1 if unknown. */
  void progress(long done, long total);

  /** The run has passed its checks and is reading. */
  void started();

  boolean stopRequested();
}
