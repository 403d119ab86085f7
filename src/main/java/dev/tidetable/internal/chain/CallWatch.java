package dev.tidetable.internal.chain;

import dev.tidetable.internal.text.Durations;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls of one chain that take long. A call only notes that it has begun and ended, with
 * no clock, lock or allocation; one thread looks at all such notes once a second. It counts its
 * looks, so time in which the whole process was paused is not held against a function.
 */
final class CallWatch {
  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
  private static final Duration FIRST_NOTICE = Duration.ofSeconds(10);

  /** Each notice waits so much longer than the last, so a slow function gets only a few. */
  private static final int BACKOFF = 3;

  private static final Set<CallWatch> ALL = Collections.newSetFromMap(new WeakHashMap<>());
  private static boolean looking;

  /** A call that was under way at the last look, and for how long it had been. */
  record Call(Chain chain, int step, Object subject, Thread thread, Duration taken) {
    String describe() {
      return StepName.shown(chain.steps().get(step))
          + " has not returned after "
          + Durations.format(taken)
          + " "
          + (subject instanceof Window window ? FunctionFailure.where(window) : "from init()")
          + FunctionFailure.usersFrames(thread.getStackTrace());
    }
  }

  private final Chain chain;

  /** Its release makes the two fields below visible. */
  private final AtomicReference<@Nullable Object> subject = new AtomicReference<>();

  private int step;
  private Thread caller = Thread.currentThread();

  private volatile @Nullable Call seen;
  private Duration noticeAt = FIRST_NOTICE;

  private CallWatch(Chain chain) {
    this.chain = chain;
  }

  static synchronized CallWatch of(Chain chain) {
    CallWatch watch = new CallWatch(chain);
    ALL.add(watch);
    if (!looking) {
      looking = true;
      Thread thread = new Thread(CallWatch::keepLooking, "tidetable-call-watch");
      thread.setDaemon(true);
      thread.start();
    }
    return watch;
  }

  /** The calls that were under way at the last look. */
  static List<Call> calls() {
    return all().stream().map(watch -> watch.seen).filter(Objects::nonNull).toList();
  }

  /** {@code subject} is the window, or for {@code init()} any object that is new for each call. */
  void enter(int step, Object subject) {
    this.step = step;
    caller = Thread.currentThread();
    this.subject.setRelease(subject);
  }

  int step() {
    return step;
  }

  void leave() {
    subject.setRelease(null);
  }

  private static synchronized List<CallWatch> all() {
    return List.copyOf(ALL);
  }

  /** The thread ends with the last chain, or on a cluster it would keep a job's classes loaded. */
  private static synchronized boolean hasWork() {
    looking = !ALL.isEmpty();
    return looking;
  }

  private static void keepLooking() {
    while (hasWork()) {
      LockSupport.parkNanos(LOOK_EVERY.toNanos());
      try {
        all().forEach(CallWatch::look);
      } catch (OutOfMemoryError full) {
        // The run itself names a full heap, and this thread's death would only add a stack trace.
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // An equal window is another call.
  private void look() {
    Object now = subject.getAcquire();
    Call before = seen;
    int at = step;
    if (now == null) {
      seen = null;
      return;
    }
    Duration taken =
        before != null && before.subject() == now && before.step() == at
            ? before.taken().plus(LOOK_EVERY)
            : Duration.ZERO;
    Call call = new Call(chain, at, now, caller, taken);
    seen = call;
    if (call.taken().compareTo(noticeAt) >= 0) {
      noticeAt = noticeAt.multipliedBy(BACKOFF);
      SlowCalls.announce(call);
    }
  }
}
