package dev.tidetable.internal.progress;

/**
 * The latest time of some rows, which leaves out those that are ahead of the clock until it reaches
 * them. One row from a fast clock would otherwise take the delay from all that are behind it.
 *
 * @param present the latest time that was not ahead of the clock
 * @param firstAhead the earliest that was; past it, any moment up to {@code last} may have a row
 * @param last the latest time of all
 */
public record Newest(long present, long firstAhead, long last) {
  static final long NONE_AHEAD = Long.MAX_VALUE;

  /** Of no rows. */
  public static final Newest NONE = new Newest(Watermarks.NONE, NONE_AHEAD, Watermarks.NONE);

  /** Of rows of which only the latest time is known. */
  public static Newest atMost(long last) {
    return new Newest(Watermarks.NONE, Watermarks.NONE, last);
  }

  public Newest and(Newest other) {
    return new Newest(
        Math.max(present, other.present),
        Math.min(firstAhead, other.firstAhead),
        Math.max(last, other.last));
  }

  /** With the rows that the clock has reached taken as present, if it has reached them all. */
  Newest settled(long now) {
    return last <= now ? new Newest(last, NONE_AHEAD, last) : this;
  }

  /** The latest time that counts at a moment. */
  public long asOf(long now) {
    return Math.min(now, now >= firstAhead ? last : present);
  }
}
