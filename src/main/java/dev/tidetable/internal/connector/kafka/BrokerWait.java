package dev.tidetable.internal.connector.kafka;

import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread wait for a broker that is busy or has gone away, for as long as that takes. It is
 * for work whose user hears of the wait and can end it. Any other thread gives up after {@link
 * Clients#PATIENCE}: a task to be restarted, a shutdown hook to let the process end. It loads no
 * Kafka class.
 */
public final class BrokerWait implements AutoCloseable {
  static final String SILENT = "which does not answer";
  static final String NO_NAME = "whose name does not resolve";

  private static final ThreadLocal<@Nullable BrokerWait> ALLOWED = new ThreadLocal<>();

  private final @Nullable BrokerWait outer = ALLOWED.get();
  private final Consumer<String> notices;
  private final BooleanSupplier stopRequested;
  private final Set<String> found = new HashSet<>();
  private final Set<String> awaited = new HashSet<>();

  private BrokerWait(Consumer<String> notices, BooleanSupplier stopRequested) {
    this.notices = notices;
    this.stopRequested = stopRequested;
  }

  /** Holds for this thread until it is closed. */
  public static BrokerWait allow(Consumer<String> notices, BooleanSupplier stopRequested) {
    BrokerWait wait = new BrokerWait(notices, stopRequested);
    ALLOWED.set(wait);
    return wait;
  }

  /** Suspends this thread's until it is closed. */
  static BrokerWait forbid() {
    return allow(message -> {}, () -> true);
  }

  /** This thread's; if it has none, one that never waits. */
  static BrokerWait current() {
    BrokerWait allowed = ALLOWED.get();
    return allowed == null ? new BrokerWait(message -> {}, () -> true) : allowed;
  }

  static String waitingNotice(Topic topic, String why) {
    return "waiting for the broker at " + topic.bootstrap() + ", " + why;
  }

  static String backNotice(Topic topic) {
    return "the broker at " + topic.bootstrap() + " is back; going on";
  }

  boolean isOver() {
    return stopRequested.getAsBoolean();
  }

  /** Whether to go on waiting because this broker has answered before, so its address is right. */
  boolean expects(Topic topic) {
    return !isOver() && found.contains(topic.bootstrap());
  }

  /** Says so, once until the broker answers. */
  void waiting(Topic topic, String why) {
    if (awaited.add(topic.bootstrap())) {
      notices.accept(waitingNotice(topic, why));
    }
  }

  void answered(Topic topic) {
    found.add(topic.bootstrap());
    if (awaited.remove(topic.bootstrap())) {
      notices.accept(backNotice(topic));
    }
  }

  void notice(String message) {
    notices.accept(message);
  }

  @Override
  public void close() {
    ALLOWED.set(outer);
  }
}
