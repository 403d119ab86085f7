package dev.tidetable.internal.runtime.flink.data;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells the source that a run's counted windows have all run, so that the rest of the topic stays
 * in Kafka. Such a run has parallelism 1, where the source and the window operator share one
 * thread.
 */
public final class WindowQuota {
  private static final Set<String> USED_UP = ConcurrentHashMap.newKeySet();

  private WindowQuota() {}

  public static void set(String startId, boolean usedUp) {
    if (usedUp) {
      USED_UP.add(startId);
    } else {
      USED_UP.remove(startId);
    }
  }

  public static boolean isUsedUp(String startId) {
    return USED_UP.contains(startId);
  }
}
