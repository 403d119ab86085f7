package dev.tidetable.internal.progress;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The newest row times that were seen, each of which counts once a delay has passed on the clock.
 */
final class Observations {
  private record Observation(long from, long at, long newest) {}

  private final long delayMillis;
  private final Deque<Observation> recent = new ArrayDeque<>();
  private long ripe = Watermarks.NONE;

  Observations(long delayMillis) {
    this.delayMillis = delayMillis;
  }

  void add(long newest, long now) {
    Observation last = recent.peekLast();
    if (newest <= (last == null ? ripe : last.newest())) {
      return;
    }
    // Those close together count as one, at the later moment, which only ever waits longer.
    boolean merges = last != null && now - last.from() < Math.min(delayMillis / 20, 1000);
    recent.addLast(new Observation(merges ? recent.removeLast().from() : now, now, newest));
  }

  /** The newest time that had been seen a whole delay before {@code now}. */
  long ripe(long now) {
    while (!recent.isEmpty() && recent.getFirst().at() <= now - delayMillis) {
      ripe = recent.removeFirst().newest();
    }
    return ripe;
  }
}
