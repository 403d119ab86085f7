package dev.tidetable.processor;

import dev.tidetable.internal.chain.SlowCalls;
import dev.tidetable.internal.connector.kafka.BrokerWait;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.runtime.local.LocalCall;
import dev.tidetable.internal.runtime.local.LocalDriver;
import dev.tidetable.internal.spi.ManualClock;
import dev.tidetable.table.TidetableException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** One call of a processor, from its start to its end, in whichever thread it is made. */
final class Run implements RunObserver {
  private final RunListener listener;
  private final Consumer<RunSummary> summaries;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final AtomicReference<@Nullable Throwable> unheard = new AtomicReference<>();
  private volatile boolean stopRequested;
  private volatile @Nullable Thread worker;
  private volatile @Nullable SlowCalls slowCalls;
  private @Nullable Runnable stopFollowing;

  Run(RunListener listener, Consumer<RunSummary> summaries) {
    this.listener = listener;
    this.summaries = summaries;
  }

  /** Does the work in this thread. */
  @SuppressWarnings("try")
  void here(Supplier<@Nullable Counts> work) {
    Thread thread = Thread.currentThread();
    worker = thread;
    try (BrokerWait wait = BrokerWait.allow(this::notice, this::stopRequested);
        SlowCalls slow = SlowCalls.inThread(thread, this::notice)) {
      slowCalls = slow;
      Counts counts = work.get();
      if (counts != null) {
        summaries.accept(RunSummary.of(counts));
      }
    } finally {
      end();
    }
  }

  /** Does the work in a thread that keeps the JVM alive, and returns once it has started. */
  void inBackground(Supplier<@Nullable Counts> work) {
    new Thread(
            () ->
                here(() -> {
                  try {
                    return work.get();
                  } catch (RuntimeException | Error e) {
                    unheard.set(e);
                    if (started.isDone()) {
                      listener.notice("the run has stopped: " + e.getMessage());
                    }
                    return null;
                  }
                }),
            "tidetable-processor")
        .start();
    started.join();
    if (hasEnded()) {
      await();
    }
  }

  /**
   * Takes a step whenever a test writes to its stream or moves its clock, in that test's thread.
   */
  void follow(ManualClock clock, LocalDriver driver) {
    LocalCall call;
    try {
      call = driver.begin(Goal.UNTIL_STOPPED, this);
    } catch (RuntimeException e) {
      end();
      throw e;
    }
    AtomicReference<Runnable> unwatch = new AtomicReference<>();
    Runnable release =
        () -> {
          Objects.requireNonNull(unwatch.get()).run();
          call.close();
          end();
        };
    Runnable step =
        () -> {
          try {
            call.step();
          } catch (RuntimeException | Error e) {
            release.run();
            throw e;
          }
        };
    unwatch.set(clock.watch(step));
    stopFollowing =
        () -> {
          try {
            summaries.accept(RunSummary.of(call.finish()));
          } finally {
            release.run();
          }
        };
    step.run();
  }

  void requestStop() {
    stopRequested = true;
  }

  void stop() {
    requestStop();
    if (stopFollowing != null && !hasEnded()) {
      stopFollowing.run();
    }
    // A function or a listener may stop its own run, and must not wait for itself.
    if (hasEnded() || !Thread.currentThread().equals(worker)) {
      awaitStop();
      await();
    }
  }

  void await() {
    ended.join();
    Throwable failure = unheard.getAndSet(null);
    if (failure != null) {
      throw ExceptionUtils.asRuntimeException(failure);
    }
  }

  boolean hasEnded() {
    return ended.isDone();
  }

  @Override
  public void notice(String message) {
    listener.notice(message);
  }

  @Override
  public void status(Counts counts) {
    RunSummary soFar = RunSummary.of(counts);
    summaries.accept(soFar);
    listener.status(soFar);
  }

  @Override
  public void progress(long done, long total) {
    listener.progress(done, total);
  }

  @Override
  public void started() {
    if (!started.isDone()) {
      listener.started();
      started.complete(true);
    }
  }

  @Override
  public boolean stopRequested() {
    return stopRequested;
  }

  /** A function that never returns must not keep its caller, perhaps a shutdown hook, for ever. */
  private void awaitStop() {
    SlowCalls slow = slowCalls;
    String stuck = slow == null ? null : slow.awaitUnlessStuck(ended);
    if (stuck != null) {
      throw new TidetableException("the run cannot stop: " + stuck);
    }
  }

  private void end() {
    ended.complete(true);
    started.complete(true);
  }
}
