package dev.tidetable.internal.builtin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A trail whose statistic never has a value taken out of it, so it cannot drift and a spike leaves
 * no trace.
 *
 * <p>Each older value has a summary of itself and the rest of the older part, and the newer part
 * has one running summary. When the older part is used up, all the values become it. That is a
 * constant cost a row on average.
 */
abstract class SplitTrail extends Trail {
  /** The number of the newer part's first value. The older part is empty only if the trail is. */
  long split;

  SplitTrail(Ring ring, long split, int rows, @Nullable Duration duration) {
    super(ring, rows, duration);
    this.split = split;
  }

  /** Summarizes all the values as the older part, and empties the newer part's summary. */
  abstract void summarizeOlder();

  abstract void addToNewer(int slot);

  @Override
  final void entered(int slot) {
    if (split == first) {
      makeAllOlder();
    } else {
      addToNewer(slot);
    }
  }

  @Override
  final void left(int slot) {
    if (split == first) {
      makeAllOlder();
    }
  }

  @Override
  final void grown() {
    makeAllOlder();
  }

  final double[] sizedLikeRing(double[] summaries) {
    return summaries.length == values.length ? summaries : new double[values.length];
  }

  private void makeAllOlder() {
    split = next;
    summarizeOlder();
  }
}
