package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.table.TidetableException;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Hands what a reader's fetch threads have fetched to its task, which must never block. */
final class Deliveries {
  private final FutureCompletingBlockingQueue<FetchThread.Delivery> queue;
  private volatile @Nullable RuntimeException failure;

  Deliveries(int inputs) {
    this.queue = new FutureCompletingBlockingQueue<>(2 * inputs);
  }

  /** Waits while the task is behind. */
  void put(FetchThread.Delivery delivery) throws InterruptedException {
    queue.put(delivery.own().rank(), delivery);
  }

  /** Lets an input's thread go on without its delivery having been taken. */
  void release(int rank) {
    queue.wakeUpPuttingThread(rank);
  }

  void fail(RuntimeException cause) {
    failure = cause;
    wakeTask();
  }

  /** The next delivery, or null. A failure comes only after all that was fetched before it. */
  FetchThread.@Nullable Delivery poll() {
    RuntimeException thrown = failure;
    FetchThread.Delivery delivery = queue.poll();
    if (delivery == null && thrown != null) {
      throw thrown instanceof TidetableException known ? Failures.inTask(known) : thrown;
    }
    return delivery;
  }

  /** Whether the other inputs' threads should stop, or the queue would never be empty. */
  boolean hasFailed() {
    return failure != null;
  }

  CompletableFuture<Void> isAvailable() {
    return failure == null
        ? queue.getAvailabilityFuture()
        : FutureCompletingBlockingQueue.AVAILABLE;
  }

  void wakeTask() {
    queue.notifyAvailable();
  }
}
