package dev.tidetable.internal.io;

import dev.tidetable.table.TidetableException;
import java.time.Duration;

/** Waiting in a loop that polls. */
public final class Pause {
  private Pause() {}

  /** Sleeps. An interrupt ends the caller's work, and stays set. */
  public static void of(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidetableException("interrupted", e);
    }
  }
}
