package dev.tidetable.internal.resume;

import dev.tidetable.internal.kafka.Clients;
import dev.tidetable.internal.kafka.KafkaErrors;
import dev.tidetable.internal.window.Pause;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.util.function.Consumer;

/** Asks a {@link Fence} now and then, so that a job with nothing to commit ends too. */
public final class FenceWatch implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  /** Listing transactions is work for every broker. */
  private static final int CHECKS_PER_LISTING = 5;

  private final Thread thread;
  private volatile boolean closed;

  public FenceWatch(Ownership owner, Consumer<TidetableException> onRefusal) {
    thread =
        Thread.ofPlatform()
            .name("tidetable-fence")
            .daemon()
            .unstarted(() -> watch(owner, onRefusal));
    thread.start();
  }

  @Override
  public void close() {
    synchronized (this) {
      if (!closed) {
        closed = true;
        thread.interrupt();
      }
    }
    try {
      thread.join(Clients.PATIENCE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void watch(Ownership owner, Consumer<TidetableException> onRefusal) {
    Fence fence = new Fence(owner);
    try {
      for (int checks = 1; !closed; checks++) {
        try {
          Pause.of(INTERVAL);
          check(fence, checks % CHECKS_PER_LISTING == 0);
        } catch (RuntimeException e) {
          if (!closed && !KafkaErrors.isPassing(e)) {
            onRefusal.accept(
                e instanceof TidetableException known
                    ? known
                    : KafkaErrors.explain(owner.output(), e));
            return;
          }
        }
      }
    } finally {
      // Kafka's clients do not close in an interrupted thread.
      synchronized (this) {
        closed = true;
        Thread.interrupted();
      }
      fence.close();
    }
  }

  private static void check(Fence fence, boolean thoroughly) {
    if (fence.check() == null) {
      // Else a worker with an event to reject would wait for that topic.
      fence.createRejected();
    }
    if (thoroughly) {
      fence.abortOthers();
      fence.requireCompactedLedger();
    }
  }
}
