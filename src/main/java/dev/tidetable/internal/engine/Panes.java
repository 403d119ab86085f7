package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.AggregateStep;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.table.Window;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The panes of a group's next window, in order. There is at least one.
 *
 * <p>Overlapping windows share their work by two stacks. Each of the first panes knows the merged
 * result from itself to the last of those, and one more result covers the panes after them. So a
 * window takes about three merges, however many panes it has. Only the place of the divide is
 * stored, which makes the order of merges, and so their rounding, the same after a restart.
 */
final class Panes {
  private final List<Pane> all = new ArrayList<>(1);
  private long rows;
  private int front;

  /** For the front's panes, last first; null if it is yet to be worked out. */
  private @Nullable Object @Nullable [] fromHereOn;

  private @Nullable Object back;
  private int inBack;

  /** The pane with this end, which is added if need be. No window that has it may have run. */
  Pane at(long end, int moreRows) {
    rows += moreRows;
    int index = all.size();
    while (index > 0 && all.get(index - 1).end >= end) {
      index--;
    }
    if (index == all.size() || all.get(index).end != end) {
      all.add(index, new Pane(end));
    }
    return all.get(index);
  }

  long rows() {
    return rows;
  }

  long firstTime() {
    return all.getFirst().firstTime;
  }

  long lastTime() {
    return all.getLast().lastTime;
  }

  long firstPlace() {
    return all.getFirst().firstPlace;
  }

  /** The partial result of all the panes; null if no row has reached the aggregate. */
  @Nullable Object merged(AggregateStep aggregate, Window window) {
    front = front == 0 ? all.size() : front;
    @Nullable Object[] known = fromHereOn;
    if (known == null) {
      known = new Object[front];
      for (int i = 0; i < front; i++) {
        Object partial = all.get(front - 1 - i).partial(aggregate);
        known[i] = aggregate.merge(partial, i == 0 ? null : known[i - 1], window);
      }
      fromHereOn = known;
    }
    for (; front + inBack < all.size(); inBack++) {
      back = aggregate.merge(back, all.get(front + inBack).partial(aggregate), window);
    }
    return aggregate.merge(known[front - 1], back, window);
  }

  /** Drops the panes that end no later than this, and says whether any are left. */
  boolean dropUpTo(long end) {
    int count = 0;
    while (count < all.size() && all.get(count).end <= end) {
      rows -= all.get(count++).rows;
    }
    all.subList(0, count).clear();
    front -= count;
    if (front <= 0) {
      forgetMerges();
    }
    return !all.isEmpty();
  }

  /** Gives each pane another end, for windows that have changed. */
  void moveEnds(ToLongFunction<Pane> end) {
    all.forEach(pane -> pane.end = end.applyAsLong(pane));
    forgetMerges();
  }

  List<Pane> all() {
    return all;
  }

  /** A pane of a window that has run never changes, so copies share it. */
  Panes copy() {
    Panes copy = new Panes();
    for (int i = 0; i < all.size(); i++) {
      copy.all.add(i < front + inBack ? all.get(i) : all.get(i).copy());
    }
    copy.rows = rows;
    copy.front = front;
    copy.fromHereOn = fromHereOn;
    copy.back = back;
    copy.inBack = inBack;
    return copy;
  }

  static void write(@Nullable Panes panes, TableCodec out) {
    out.putInt(panes == null ? 0 : panes.all.size());
    if (panes != null) {
      out.putInt(panes.front);
      panes.all.forEach(pane -> pane.write(out));
    }
  }

  static @Nullable Panes read(ByteBuffer in) {
    int count = in.getInt();
    if (count == 0) {
      return null;
    }
    Panes panes = new Panes();
    panes.front = in.getInt();
    for (int i = 0; i < count; i++) {
      panes.all.add(Pane.read(in));
      panes.rows += panes.all.getLast().rows;
    }
    return panes;
  }

  private void forgetMerges() {
    front = 0;
    fromHereOn = null;
    back = null;
    inBack = 0;
  }
}
