package dev.tidetable.processor;

import dev.tidetable.internal.runtime.local.SetAside;

/** Hears from a processor while it runs, in the thread that runs it. */
public interface RunListener {
  /**
   * Something that a person should know, such as the first late row. By default it is logged as a
   * warning. That a function has not returned is said in another thread, since the run's is held
   * up.
   */
  default void notice(String message) {
    SetAside.log(message);
  }

  /** The run has passed its checks and is reading. */
  default void started() {}

  /** The figures so far, up to many times a second. */
  default void status(RunSummary soFar) {}

  /**
   * How much of the input has been read: bytes of a file, or events. {@code total} is -1 if
   * unknown. A file is counted through twice: as it is checked, and as its rows are taken.
   */
  default void progress(long done, long total) {}
}
