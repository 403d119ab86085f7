package dev.tidetable.internal.chain;

import dev.tidetable.internal.chain.CallWatch.Call;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Tells one run of its functions' calls that take long, until it is closed. Nothing here stops a
 * call. One that no run in this process follows, as on a cluster's node, is logged.
 */
public final class SlowCalls implements AutoCloseable {
  /** How long a stop waits for one call. */
  public static final Duration STOP_PATIENCE = Duration.ofSeconds(20);

  private static final Set<SlowCalls> FOLLOWERS = ConcurrentHashMap.newKeySet();

  private final Predicate<Call> own;
  private final Consumer<String> notices;

  private SlowCalls(Predicate<Call> own, Consumer<String> notices) {
    this.own = own;
    this.notices = notices;
  }

  /** Follows the calls that a thread makes. The notices come in another thread. */
  public static SlowCalls inThread(Thread thread, Consumer<String> notices) {
    return follow(call -> call.thread().equals(thread), notices);
  }

  /** Follows the calls of a chain and of its copies. The notices come in another thread. */
  public static SlowCalls of(Chain chain, Consumer<String> notices) {
    return follow(call -> call.chain().isCopyOf(chain), notices);
  }

  /** Every call in this process, with no notices. */
  public static SlowCalls all() {
    return new SlowCalls(call -> true, message -> {});
  }

  static void announce(Call call) {
    List<SlowCalls> runs = FOLLOWERS.stream().filter(run -> run.own.test(call)).toList();
    try {
      String message = "still waiting: " + call.describe();
      if (runs.isEmpty()) {
        LoggerFactory.getLogger(SlowCalls.class).warn("{}", message);
      }
      runs.forEach(run -> run.notices.accept(message));
    } catch (RuntimeException e) {
      // One run's listener must not end the watch for all.
      LoggerFactory.getLogger(SlowCalls.class).warn("A notice could not be given.", e);
    }
  }

  /** Describes a call that has taken longer than a stop waits for, if there is one. */
  public @Nullable String stuck() {
    return CallWatch.calls().stream()
        .filter(own)
        .filter(call -> call.taken().compareTo(STOP_PATIENCE) >= 0)
        .map(Call::describe)
        .findFirst()
        .orElse(null);
  }

  /** Waits for a stop that was just asked for. Null once that is done, or else {@link #stuck}. */
  public @Nullable String awaitUnlessStuck(CompletableFuture<Boolean> stopped) {
    long millis = STOP_PATIENCE.toMillis();
    while (!stopped.copy().completeOnTimeout(false, millis, TimeUnit.MILLISECONDS).join()) {
      String stuck = stuck();
      if (stuck != null) {
        return stuck;
      }
      millis = 500;
    }
    return null;
  }

  @Override
  public void close() {
    FOLLOWERS.remove(this);
  }

  private static SlowCalls follow(Predicate<Call> own, Consumer<String> notices) {
    SlowCalls follower = new SlowCalls(own, notices);
    FOLLOWERS.add(follower);
    return follower;
  }
}
