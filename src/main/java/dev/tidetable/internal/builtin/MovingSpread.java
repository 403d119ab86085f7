package dev.tidetable.internal.builtin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The moving standard deviation. A summary is a mean and a sum of squared deviations, by Welford's
 * update. Means are measured from the older part's last value, so a large offset costs no digits.
 */
public final class MovingSpread extends SplitTrail {
  /** The values, and the summaries of the older and the newer ones. */
  public record State(
      Ring ring, long split, double[] means, double[] squares, double mean, double square) {}

  /** The state before the first row. */
  public static final State START = new State(EMPTY, 0, NONE, NONE, 0, 0);

  private double[] olderMeans;
  private double[] olderSquares;
  private double mean;
  private double square;

  /** Goes on from {@code state}, which it changes. */
  public MovingSpread(State state, int rows, @Nullable Duration duration) {
    super(state.ring, state.split, rows, duration);
    olderMeans = state.means;
    olderSquares = state.squares;
    mean = state.mean;
    square = state.square;
  }

  /** Where the calculation stands. */
  public State state() {
    return new State(ring(), split, olderMeans, olderSquares, mean, square);
  }

  /** By how many standard deviations {@code value} is above the mean of the trail. */
  public double score(double value, double rest) {
    double olderMean = olderMeans[slot(first)];
    double overall = olderMean + (mean - olderMean) * (double) (next - split) / size();
    return (above(value, rest, origin()) - overall) / statistic();
  }

  @Override
  double statistic() {
    if (size() == 1) {
      return 0;
    }
    double gap = mean - olderMeans[slot(first)];
    double weight = (double) (split - first) * (double) (next - split) / size();
    return Math.sqrt((olderSquares[slot(first)] + square + gap * gap * weight) / (size() - 1));
  }

  @Override
  void summarizeOlder() {
    olderMeans = sizedLikeRing(olderMeans);
    olderSquares = sizedLikeRing(olderSquares);
    mean = 0;
    square = 0;
    for (long number = next - 1; number >= first; number--) {
      int slot = slot(number);
      update(slot, next - number);
      olderMeans[slot] = mean;
      olderSquares[slot] = square;
    }
    mean = 0;
    square = 0;
  }

  @Override
  void addToNewer(int slot) {
    update(slot, next - split);
  }

  private void update(int slot, long count) {
    double shifted = above(values[slot], rest(slot), origin());
    double deviation = shifted - mean;
    mean += deviation / (double) count;
    square += deviation * (shifted - mean);
  }

  private int origin() {
    return slot(split - 1);
  }
}
