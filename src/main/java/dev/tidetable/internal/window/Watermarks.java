package dev.tidetable.internal.window;

/**
 * A watermark is a time in nanoseconds up to which all rows have come. The values here lie outside
 * the years that a row can have, and each means all that the one before it does.
 */
public final class Watermarks {
  /** Nothing is known yet. */
  public static final long NONE = Long.MIN_VALUE;

  /** No row waits for earlier ones. */
  public static final long ALL = Long.MAX_VALUE - 2;

  /** The input is read to its present end, so short row windows run. */
  public static final long END = Long.MAX_VALUE - 1;

  /** No row will ever come, so time windows close. Flink ends bounded input with this value. */
  public static final long FINAL = Long.MAX_VALUE;

  private Watermarks() {}
}
