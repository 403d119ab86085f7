package dev.tidetable.internal.progress;

import dev.tidetable.table.TimeColumn;
import java.time.Duration;

/**
 * A watermark is a time in nanoseconds up to which all rows have come. The values here lie outside
 * the years that a row can have, and each means all that the one before it does.
 */
public final class Watermarks {
  /** Nothing is known yet. */
  public static final long NONE = Long.MIN_VALUE;

  /** No row waits for earlier ones. */
  public static final long ALL = Long.MAX_VALUE - 2;

  /** The input is read to its present end; see {@link PresentEnd}. */
  public static final long END = Long.MAX_VALUE - 1;

  /** No row will ever come, so time windows close. Flink ends bounded input with this value. */
  public static final long FINAL = Long.MAX_VALUE;

  public static final long NANOS_PER_MILLI = 1_000_000;

  /** How long rows wait for earlier ones, unless a run says otherwise. */
  public static final Duration DEFAULT_MAX_DELAY = Duration.ofSeconds(1);

  private Watermarks() {}

  /** The watermark that a row gives: rows up to the delay earlier may still come. */
  static long behind(long time, long delayNanos) {
    return time < TimeColumn.MIN_NANOS + delayNanos ? NONE : time - delayNanos - 1;
  }
}
