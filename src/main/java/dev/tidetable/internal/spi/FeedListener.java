package dev.tidetable.internal.spi;

/** Hears of what a feed meets besides rows. */
public interface FeedListener {
  void rejected(Rejected event);

  /** Something that a person should hear of at once. */
  void notice(String message);

  /** Records with no value. */
  default void skipped(int tombstones) {}

  /** How much of the input has been read, in any one unit; {@code total} is -1 if unknown. */
  default void progress(long done, long total) {}
}
