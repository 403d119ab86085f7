package dev.tidetable.internal.cli;

import dev.tidetable.internal.chain.SlowCalls;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Turns Ctrl-C and SIGTERM into a clean stop. A second one ends the process at once, and so does a
 * function that keeps the stop waiting too long.
 */
final class Signals {
  /** With the status that a shell gives a process that the signal has ended. */
  private static final Map<String, Integer> STATUS = Map.of("INT", 130, "TERM", 143);

  private static final int HOOK_SECONDS = 5;

  private Signals() {}

  /**
   * A shutdown hook would not do: Flink's own hooks run beside it and take the job apart, and the
   * exit status could not be 0. The JDK has signals only in sun.misc, which javac warns of, hence
   * the reflection.
   */
  static void onStop(Runnable stop) {
    AtomicBoolean asked = new AtomicBoolean();
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      for (Map.Entry<String, Integer> kind : STATUS.entrySet()) {
        Object ours =
            Proxy.newProxyInstance(
                Signals.class.getClassLoader(),
                new Class<?>[] {handler},
                (proxy, method, arguments) -> {
                  if (asked.getAndSet(true)) {
                    exit("stopped at once", kind.getValue());
                  }
                  stop.run();
                  // Each signal has a daemon thread of its own, which a clean stop leaves behind.
                  String stuck = SlowCalls.all().awaitUnlessStuck(new CompletableFuture<>());
                  exit("stopped without waiting any longer: " + stuck, kind.getValue());
                  return null;
                });
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance(kind.getKey()), ours);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JVM has no sun.misc.Signal", e);
    }
  }

  /** The shutdown hooks take open transactions back, but may wait for a broker or a function. */
  private static void exit(String message, int status) {
    CompletableFuture.delayedExecutor(HOOK_SECONDS, TimeUnit.SECONDS, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(status));
    Stderr.say(message);
    System.exit(status);
  }
}
