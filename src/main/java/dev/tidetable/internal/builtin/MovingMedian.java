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
    int below = lower.slots[0];
    if (lower.size > upper.size) {
      return values[below];
    }
    int over = upper.slots[0];
    double middle = values[below] / 2 + values[over] / 2;
    if (!hasRests()) {
      return middle;
    }
    double lost = Sum.roundingError(values[below] / 2, values[over] / 2, middle);
    return middle + (lost + (rest(below) + rest(over)) / 2);
  }

  @Override
  void entered(int slot) {
    (lower.size == 0 || !lower.isBefore(slot, lower.slots[0]) ? lower : upper).add(slot);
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
      int place = hole;
      while (place > 0 && isBefore(slot, slots[(place - 1) / 2])) {
        put(slots[(place - 1) / 2], place);
        place = (place - 1) / 2;
      }
      for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
        if (child + 1 < size && isBefore(slots[child + 1], slots[child])) {
          child++;
        }
        if (!isBefore(slots[child], slot)) {
          break;
        }
        put(slots[child], place);
        place = child;
      }
      put(slot, place);
    }

    private boolean isBefore(int slot, int other) {
      return sign * above(values[slot], rest(slot), other) < 0;
    }

    private void put(int slot, int place) {
      slots[place] = slot;
      places[slot] = place;
    }
  }
}
