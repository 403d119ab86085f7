package dev.tidetable.internal.cli;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Turns Ctrl-C and SIGTERM into a clean stop. A second one ends the process at once. */
final class Signals {
  private static final int INTERRUPTED = 130;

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
      Object ours =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handler},
              (proxy, method, arguments) -> {
                if (asked.getAndSet(true)) {
                  Stderr.say("stopped at once");
                  System.exit(INTERRUPTED);
                }
                stop.run();
                return null;
              });
      for (String name : List.of("INT", "TERM")) {
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), ours);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JVM has no sun.misc.Signal", e);
    }
  }
}
