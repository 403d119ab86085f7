package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.spi.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The clock of some test topics, which stands still until it is moved. It serves one thread. */
public final class TestClock implements ManualClock {
  private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
  private Instant now;

  public TestClock(Instant now) {
    this.now = now;
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public Runnable watch(Runnable watcher) {
    watchers.add(watcher);
    return () -> watchers.remove(watcher);
  }

  /** Moves in small steps, as a real clock passes each moment at which something is due. */
  public void advance(Duration time) {
    Instant target = now.plus(time);
    Duration step = Collections.max(List.of(Duration.ofMillis(10), time.dividedBy(1000)));
    while (now.isBefore(target)) {
      now = Collections.min(List.of(now.plus(step), target));
      tellWatchers();
    }
  }

  void tellWatchers() {
    watchers.forEach(Runnable::run);
  }
}
