package dev.tidetable.internal.format.time;

import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Tests of distinct times, by which one reading of a file is preferred to another. */
public final class Spacing {
  private Spacing() {}

  /** Whether they run oldest first, or newest first. */
  public static boolean inOrder(long[] times) {
    return between(times).map(Long::signum).distinct().count() <= 1;
  }

  /** Whether they are in order, with one step from each to the next. */
  public static boolean areEqual(long[] times) {
    return between(times).distinct().count() <= 1;
  }

  /** Whether there are three or more, in order, and most steps are the same. */
  public static boolean areSteady(long[] times) {
    return times.length > 2 && inOrder(times) && 3 * usualSteps(times) >= 2L * (times.length - 1);
  }

  /** How many steps are as long as the middle one. */
  public static long usualSteps(long[] times) {
    long[] steps = between(times).sorted().toArray();
    return LongStream.of(steps).filter(step -> step == steps[steps.length / 2]).count();
  }

  private static LongStream between(long[] times) {
    return IntStream.range(1, times.length).mapToLong(i -> times[i] - times[i - 1]);
  }
}
