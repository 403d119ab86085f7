package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.io.Pause;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.util.function.Consumer;

/** Asks a {@link Fence} now and then, so that a job with nothing to commit ends too. */
public final class FenceWatch implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  /** Listing transactions is work for every broker. */
  private static final int CHECKS_PER_LISTING = 5;

  private final Ownership owner;
  private final Consumer<TidetableException> onRefusal;
  private final Fence fence;
  private final Thread thread;
  private volatile boolean closed;

  /**
   * It asks once before it returns. Flink heeds only an enumerator's first failure, and the
   * connector's, for an input that is gone, would restart the job again and again.
   */
  public FenceWatch(Ownership owner, Consumer<TidetableException> onRefusal) {
    this.owner = owner;
    this.onRefusal = onRefusal;
    this.fence = new Fence(owner);
    boolean holds = holds(Duration.ZERO, false);
    thread = Thread.ofPlatform().name("tidetable-fence").daemon().unstarted(() -> watch(holds));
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

  private void watch(boolean heldAtFirst) {
    try {
      boolean holds = heldAtFirst;
      for (int checks = 1; holds && !closed; checks++) {
        holds = holds(INTERVAL, checks % CHECKS_PER_LISTING == 0);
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

  /** False once it has passed on a refusal. */
  private boolean holds(Duration after, boolean thoroughly) {
    try {
      Pause.of(after);
      if (fence.check() == null) {
        // Else a worker with an event to reject would wait for that topic.
        fence.createRejected();
      }
      if (thoroughly) {
        fence.abortOthers();
        fence.requireCompactedLedger();
      }
    } catch (RuntimeException e) {
      if (!closed && !KafkaErrors.isPassing(e)) {
        onRefusal.accept(
            e instanceof TidetableException known ? known : KafkaErrors.explain(owner.home(), e));
        return false;
      }
    }
    return true;
  }
}
