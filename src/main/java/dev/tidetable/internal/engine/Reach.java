package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.internal.progress.Watermarks;
import org.jspecify.annotations.Nullable;

/**
 * How far the input of a stage has come for one group.
 *
 * @param limit the time up to which its rows are released
 * @param presentEnd where a scheduled run has stopped, if rows may still be on their way there
 * @param streamTime up to which empty windows run at the end for good
 */
record Reach(long limit, End end, @Nullable PresentEnd presentEnd, long streamTime) {
  /** What is to come. */
  enum End {
    /** More rows. */
    NONE,
    /** More rows, but those that are there are not to wait for them. */
    HURRY,
    /** More rows, in a later run. */
    FOR_NOW,
    FOR_GOOD
  }

  /** For a later stage, whose rows are all released. */
  static final Reach OPEN = new Reach(Watermarks.ALL, End.NONE, null, Watermarks.NONE);

  static Reach forGood(long streamTime) {
    return new Reach(Watermarks.ALL, End.FOR_GOOD, null, streamTime);
  }

  boolean isFinal() {
    return end == End.FOR_GOOD;
  }
}
