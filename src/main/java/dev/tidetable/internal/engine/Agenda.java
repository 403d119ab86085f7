package dev.tidetable.internal.engine;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Groups by the time at which they need attention. An entry is never taken back: {@link Timers}
 * skips one whose time its group no longer has. Nothing here is stored, since the groups give it
 * all.
 *
 * <p>It is a heap with its times in one array. In a PriorityQueue of entries, each comparison among
 * 100,000 groups is a cache miss.
 */
final class Agenda {
  private long[] times = new long[16];
  private @Nullable String[] ids = new String[times.length];
  private int size;
  private final boolean breaksTies;

  /** With {@code breaksTies}, groups of one time come by their ids, the same in every run. */
  Agenda(boolean breaksTies) {
    this.breaksTies = breaksTies;
  }

  void add(long at, String id) {
    if (size == times.length) {
      times = Arrays.copyOf(times, size + size / 2);
      ids = Arrays.copyOf(ids, times.length);
    }
    int slot = size++;
    while (slot > 0 && isBefore(at, id, (slot - 1) / 2)) {
      slot = move((slot - 1) / 2, slot);
    }
    times[slot] = at;
    ids[slot] = id;
  }

  boolean hasUpTo(long limit) {
    return size > 0 && times[0] <= limit;
  }

  /** The earliest time. There must be an entry. */
  long firstTime() {
    return times[0];
  }

  /** Removes an entry of the earliest time, and gives its group. */
  String take() {
    String first = id(0);
    int last = --size;
    int slot = 0;
    for (int child = 1; child < last; child = 2 * slot + 1) {
      child += child + 1 < last && isBefore(child + 1, child) ? 1 : 0;
      if (!isBefore(child, last)) {
        break;
      }
      slot = move(child, slot);
    }
    move(last, slot);
    ids[last] = null;
    return first;
  }

  private boolean isBefore(int slot, int other) {
    return isBefore(times[slot], id(slot), other);
  }

  private boolean isBefore(long at, String id, int other) {
    return at != times[other] ? at < times[other] : breaksTies && id.compareTo(id(other)) < 0;
  }

  private String id(int slot) {
    return Objects.requireNonNull(ids[slot]);
  }

  /** Returns the slot that is now free. */
  private int move(int from, int to) {
    times[to] = times[from];
    ids[to] = ids[from];
    return from;
  }
}
