package dev.tidetable.internal.rows;

/**
 * A row's input, partition and offset in one number that sorts by them. A lone input has the
 * inputs' bits for its partitions too.
 */
public final class Place {
  public static final int MOST_INPUTS = 16;

  /** For each of several inputs. */
  public static final int MOST_PARTITIONS = 4096;

  private static final int OFFSET_BITS = 47;

  private Place() {}

  public static long of(int partition, long offset) {
    return (long) partition << OFFSET_BITS | offset;
  }

  /** A place within the input of this rank, as one among all inputs. */
  public static long inInput(int rank, long own) {
    return own + of(rank * MOST_PARTITIONS, 0);
  }

  /** The rank of a place's input, in a run that has so many. */
  public static int rank(long place, int inputs) {
    return inputs == 1 ? 0 : partition(place) / MOST_PARTITIONS;
  }

  /** The reverse of {@link #inInput}. */
  public static long withinInput(long place, int inputs) {
    return place - inInput(rank(place, inputs), 0);
  }

  public static int partition(long place) {
    return (int) (place >>> OFFSET_BITS);
  }

  public static long offset(long place) {
    return place & ((1L << OFFSET_BITS) - 1);
  }
}
