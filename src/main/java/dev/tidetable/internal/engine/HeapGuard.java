package dev.tidetable.internal.engine;

import dev.tidetable.table.TidetableException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Locale;

/**
 * Refuses to go on while there is still room to say why, and before the collector starts to thrash.
 */
public final class HeapGuard {
  private static final double FULL = 0.9;

  private HeapGuard() {}

  static void check(Counts counts) {
    if (isFull()) {
      throw refusal(counts);
    }
  }

  /** Whether so little is left, even after a collection, that the collector would thrash. */
  public static boolean isFull() {
    Runtime runtime = Runtime.getRuntime();
    if (runtime.totalMemory() - runtime.freeMemory() <= runtime.maxMemory() / 2
        || !OldSpace.isFull()) {
      return false;
    }
    // The last collection may be long past, so only a new one can tell.
    System.gc();
    return OldSpace.isFull();
  }

  static TidetableException refusal(Counts counts) {
    return refusal(
        String.format(
            Locale.ROOT,
            "%,d groups with %,d waiting rows are",
            counts.get(Counts.Figure.GROUPS),
            counts.get(Counts.Figure.WAITING)));
  }

  /** The message for running out of memory, which begins with {@code subject}. */
  public static TidetableException refusal(String subject) {
    return new TidetableException(
        pastTheLimit(subject)
            + ", or hold less with smaller windows, a shorter --max-delay or --forget-after");
  }

  /** For state that is stored already, which no option makes smaller. */
  public static TidetableException refusalToRestore(String folder) {
    return new TidetableException(
        pastTheLimit("the state in " + folder + " is") + ", and the same command goes on");
  }

  private static String pastTheLimit(String subject) {
    long megabytes = Runtime.getRuntime().maxMemory() >> 20;
    return subject
        + " past the limit of the heap ("
        + megabytes
        + " MB); give Java more (TIDETABLE_JAVA_OPTS=-Xmx"
        + Math.max(4, Math.round(2 * megabytes / 1024.0))
        + "g)";
  }

  /** Apart, so that a small run never loads the management classes. */
  private static final class OldSpace {
    private static final List<MemoryPoolMXBean> POOLS =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    static boolean isFull() {
      for (MemoryPoolMXBean pool : POOLS) {
        MemoryUsage afterCollection = pool.getCollectionUsage();
        if (afterCollection != null
            && afterCollection.getMax() > 0
            && afterCollection.getUsed() > FULL * afterCollection.getMax()) {
          return true;
        }
      }
      return false;
    }
  }
}
