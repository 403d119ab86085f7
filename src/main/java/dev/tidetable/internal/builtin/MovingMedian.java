package dev.tidetable.internal.builtin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The moving median, from two heaps of slots that meet at the middle value. */
public final class MovingMedian extends Trail {
  /** The values, the heaps of their lower and upper halves, and each slot's place in its heap. */
  public record State(Ring ring, int[] lower, int[] upper, int[] places) {}

  /** The state before the first row. */
  public static final State START = new State(EMPTY, new int[0], new int[0], new int[0]);

  private final Heap lower;
  private final Heap upper;
  private int[] places;

  /** Goes on from {@code state}, which it changes. */
  public MovingMedian(State state, int rows, @Nullable Duration duration) {
    super(state.ring, rows, duration);
    // The lower half has the middle value of an odd number.
    lower = new Heap(-1, state.lower, (size() + 1) / 2);
    upper = new Heap(1, state.upper, size() / 2);
    places = state.places;
  }

  /** Where the calculation stands. */
  public State state() {
    return new State(ring(), lower.slots, upper.slots, places);
  }

  @Override
  double statistic() {
    double below = values[lower.slots[0]];
    return lower.size > upper.size ? below : below / 2 + values[upper.slots[0]] / 2;
  }

  @Override
  void entered(int slot) {
    (lower.size == 0 || values[slot] <= values[lower.slots[0]] ? lower : upper).add(slot);
    balance();
  }

  @Override
  void left(int slot) {
    int place = places[slot];
    (place < lower.size && lower.slots[place] == slot ? lower : upper).remove(place);
    balance();
  }

  @Override
  void grown() {
    places = new int[values.length];
    lower.clear();
    upper.clear();
    for (long number = first; number < next; number++) {
      entered(slot(number));
    }
  }

  private void balance() {
    if (lower.size > upper.size + 1) {
      upper.add(lower.remove(0));
    } else if (upper.size > lower.size) {
      lower.add(upper.remove(0));
    }
  }

  /** Has on top the slot whose value times {@code sign} is least. */
  private final class Heap {
    final int sign;
    int[] slots;
    int size;

    Heap(int sign, int[] slots, int size) {
      this.sign = sign;
      this.slots = slots;
      this.size = size;
    }

    void clear() {
      slots = new int[values.length / 2 + 1];
      size = 0;
    }

    void add(int slot) {
      settle(slot, size++);
    }

    int remove(int place) {
      int removed = slots[place];
      if (place < --size) {
        settle(slots[size], place);
      }
      return removed;
    }

    /** Moves the hole up or down to where {@code slot} belongs, and puts it there. */
    private void settle(int slot, int hole) {
      double rank = rank(slot);
      int place = hole;
      while (place > 0 && rank < rank(slots[(place - 1) / 2])) {
        put(slots[(place - 1) / 2], place);
        place = (place - 1) / 2;
      }
      for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
        if (child + 1 < size && rank(slots[child + 1]) < rank(slots[child])) {
          child++;
        }
        if (rank(slots[child]) >= rank) {
          break;
        }
        put(slots[child], place);
        place = child;
      }
      put(slot, place);
    }

    private double rank(int slot) {
      return sign * values[slot];
    }

    private void put(int slot, int place) {
      slots[place] = slot;
      places[slot] = place;
    }
  }
}
