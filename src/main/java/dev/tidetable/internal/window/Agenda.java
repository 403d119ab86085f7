package dev.tidetable.internal.window;

import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Groups by the time at which they need attention. An entry is never taken back: the engine skips
 * one whose time its group no longer has. Nothing here is stored, since the groups give it all.
 */
final class Agenda {
  /** The id breaks ties, so that counted windows come in the same order in every run. */
  record Entry(long at, String id) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      return at != other.at ? Long.compare(at, other.at) : id.compareTo(other.id);
    }
  }

  private final PriorityQueue<Entry> entries = new PriorityQueue<>();

  void add(long at, String id) {
    entries.add(new Entry(at, id));
  }

  boolean hasUpTo(long limit) {
    Entry first = entries.peek();
    return first != null && first.at() <= limit;
  }

  /** Removes and gives the first entry, if it is no later than {@code limit}. */
  @Nullable Entry next(long limit) {
    return hasUpTo(limit) ? entries.poll() : null;
  }
}
