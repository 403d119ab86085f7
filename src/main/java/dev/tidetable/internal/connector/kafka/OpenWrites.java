package dev.tidetable.internal.connector.kafka;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * This process's writes that are under way. A transaction left open would hide all later rows of
 * its topic until it timed out. It loads no Kafka class.
 */
public final class OpenWrites {
  private static final Set<Runnable> ABORTS = ConcurrentHashMap.newKeySet();

  private OpenWrites() {}

  /** For a process that is about to end, from any thread. */
  public static void abortAll() {
    ABORTS.forEach(Runnable::run);
  }

  public static void add(Runnable abort) {
    ABORTS.add(abort);
  }

  public static void remove(Runnable abort) {
    ABORTS.remove(abort);
  }
}
