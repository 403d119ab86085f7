package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.spi.Rejected;
import java.util.function.Consumer;

/**
 * Tells the operator that keeps a run's counts of the results that the sink sets aside. Flink has
 * no way back along a chain of operators, but the whole chain runs in one thread.
 */
public final class RejectedResults {
  // Nobody listens yet while a restore sends results again, and those were counted the first time.
  private static final ThreadLocal<Consumer<Rejected>> LISTENER =
      ThreadLocal.withInitial(() -> result -> {});

  private RejectedResults() {}

  /** For the rest of the calling task, whose thread ends with it. */
  public static void listen(Consumer<Rejected> listener) {
    LISTENER.set(listener);
  }

  static void report(Rejected result) {
    LISTENER.get().accept(result);
  }
}
