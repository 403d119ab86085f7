package dev.tidetable.internal.builtin;

import dev.tidetable.table.UsageException;
import java.time.Duration;

/** Compares the time from one instant to another, which a long need not hold, with a length. */
public final class Elapsed {
  private Elapsed() {}

  /** Refuses a parameter that is no length in nanoseconds. */
  public static void check(String parameter, Duration length) {
    if (length.isNegative() || length.compareTo(Duration.ofNanos(Long.MAX_VALUE)) > 0) {
      throw new UsageException(parameter + " cannot be negative, or longer than 292 years");
    }
  }

  /** Whether {@code to} is more than {@code length} after {@code from}. All are nanoseconds. */
  public static boolean exceeds(long from, long to, long length) {
    return to > from && Long.compareUnsigned(to - from, length) > 0;
  }

  /** Whether {@code to} is {@code length} after {@code from}, or later. */
  public static boolean reaches(long from, long to, long length) {
    return to >= from && Long.compareUnsigned(to - from, length) >= 0;
  }
}
