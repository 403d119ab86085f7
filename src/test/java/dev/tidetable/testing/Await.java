package dev.tidetable.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Waits for something that another thread or process brings about. */
public final class Await {
  /** Long, because only a failing test waits it out. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private Await() {}

  /** Returns once the condition holds; the description completes "waited for". */
  public static void until(Callable<Boolean> condition, String description) {
    until(condition, PATIENCE, () -> description);
  }

  /** As above, with a limit of its own, and a description that is made only on failure. */
  public static void until(
      Callable<Boolean> condition, Duration limit, Supplier<String> description) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!result(condition)) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("waited " + limit.toSeconds() + " s for " + description.get());
      }
      sleep(Duration.ofMillis(50));
    }
  }

  /** Lets time pass, where that is what the test is about. */
  public static void sleep(Duration time) {
    result(() -> {
      Thread.sleep(time.toMillis());
      return time;
    });
  }

  /** The result of a call that may block, with a checked exception turned into a failure. */
  public static <T> T result(Callable<T> call) {
    try {
      return call.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
