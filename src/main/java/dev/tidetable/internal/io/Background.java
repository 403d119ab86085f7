package dev.tidetable.internal.io;

import dev.tidetable.table.TidetableException;
import java.util.ArrayDeque;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs tasks on the other cores, and gives their results back in order. A caller that would have to
 * wait runs tasks itself. An instance serves one thread.
 */
public final class Background<T> implements AutoCloseable {
  private static final int THREADS =
      Math.max(1, Math.min(8, Runtime.getRuntime().availableProcessors()) - 1);

  private final ArrayDeque<FutureTask<T>> tasks = new ArrayDeque<>();

  private final boolean eager;

  /** For a caller that takes a lone task at once, so that a small file starts no thread. */
  public Background() {
    this(false);
  }

  private Background(boolean eager) {
    this.eager = eager;
  }

  /** For a caller that has other work to do meanwhile. */
  public static <T> Background<T> eager() {
    return new Background<>(true);
  }

  public boolean isEmpty() {
    return tasks.isEmpty();
  }

  /** Whether there are enough tasks to keep every core busy. */
  public boolean isFull() {
    return tasks.size() >= 3 * (THREADS + 1);
  }

  public void add(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    if (eager || !tasks.isEmpty()) {
      Pool.INSTANCE.execute(task);
    }
    tasks.add(task);
  }

  /** The result of the oldest task. What it threw is thrown here. */
  public T take() {
    FutureTask<T> oldest = tasks.remove();
    // Running a task that another thread has started does nothing.
    oldest.run();
    for (FutureTask<T> later : tasks) {
      if (!oldest.isDone()) {
        later.run();
      }
    }
    try {
      return oldest.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidetableException("interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    while (!tasks.isEmpty()) {
      tasks.remove().cancel(false);
    }
  }

  private static final class Pool {
    static final ThreadPoolExecutor INSTANCE =
        new ThreadPoolExecutor(
            THREADS, THREADS, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Pool::thread);

    static {
      INSTANCE.allowCoreThreadTimeOut(true);
    }

    private static Thread thread(Runnable work) {
      Thread thread = new Thread(work, "tidetable-files");
      thread.setDaemon(true);
      return thread;
    }
  }
}
