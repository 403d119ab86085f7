package dev.tidetable.internal.rows;

/** A record's partition and offset in one number that sorts by both. */
public final class Place {
  private static final int OFFSET_BITS = 47;

  private Place() {}

  public static long of(int partition, long offset) {
    return (long) partition << OFFSET_BITS | offset;
  }

  public static int partition(long place) {
    return (int) (place >>> OFFSET_BITS);
  }

  public static long offset(long place) {
    return place & ((1L << OFFSET_BITS) - 1);
  }
}
