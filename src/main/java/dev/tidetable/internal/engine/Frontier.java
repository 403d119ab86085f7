package dev.tidetable.internal.engine;

import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.options.Order;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The time up to which rows are released: the watermark, less what holds a group back. */
final class Frontier {
  private final boolean asTheyCome;
  private final Duration maxDelay;
  private long watermark = Watermarks.NONE;
  private long reported = Watermarks.NONE;
  private @Nullable PresentEnd end;

  Frontier(WindowSpec spec) {
    this.asTheyCome = spec.order() == Order.ARRIVAL;
    this.maxDelay = spec.maxDelay();
  }

  long watermark() {
    return watermark;
  }

  /** Moves on, or back from the input's end. True if each group now has another limit. */
  boolean advance(long next) {
    long before = watermark;
    reported = next;
    watermark = asTheyCome ? Math.max(next, Watermarks.ALL) : next;
    boolean resumes = before == Watermarks.END && watermark < before;
    end = resumes ? null : end;
    return resumes || (watermark >= Watermarks.END && watermark > before);
  }

  void endsAt(PresentEnd reported) {
    end = end == null ? reported : end.and(reported);
  }

  /** Whether the input has ended, for now or for good. */
  boolean isAtEnd() {
    return watermark >= Watermarks.END;
  }

  boolean isFinal() {
    return watermark == Watermarks.FINAL;
  }

  /** The end that the run has reached, if rows may still be on their way there. */
  @Nullable PresentEnd presentEnd() {
    return watermark == Watermarks.END ? end : null;
  }

  /** The time up to which every row has come, given the latest time of any. */
  long allCameUpTo(long newest) {
    long visible =
        end == null || isFinal() ? Watermarks.ALL : isAtEnd() ? end.released() : end.hiddenAfter();
    long reached =
        presentEnd() == null
            ? Math.min(reported >= Watermarks.ALL ? newest : reported, visible)
            : visible;
    // A watermark can be a row's own time, and more rows of that time may follow.
    return isFinal() || reached == Watermarks.NONE ? reached : reached - 1;
  }

  /** With {@code hurries}, a row window is not to wait until it is full. */
  Reach reach(Group group, boolean hurries, long streamTime) {
    Reach.End ending =
        isFinal()
            ? Reach.End.FOR_GOOD
            : hurries ? Reach.End.HURRY : isAtEnd() ? Reach.End.FOR_NOW : Reach.End.NONE;
    return new Reach(of(group), ending, presentEnd(), streamTime);
  }

  /** No group is released past this. */
  long ofAny() {
    return isAtEnd() ? Watermarks.ALL : ofAll();
  }

  /** Every group that is not held back is released up to this. */
  long ofAll() {
    if (end == null || isFinal()) {
      return Math.min(watermark, Watermarks.ALL);
    }
    return isAtEnd() ? end.released() : Math.min(watermark, end.hiddenAfter());
  }

  long of(Group group) {
    if (asTheyCome || isFinal()) {
      return Watermarks.ALL;
    }
    PresentEnd reached = presentEnd();
    return Math.min(
        reached != null && reached.silence(group.lastSeen) >= maxDelay.toMillis()
            ? reached.newest()
            : ofAll(),
        group.heldAt());
  }

  /** At the input's end: for how many milliseconds a group is known to have had no row. */
  long silence(Group group, long now) {
    PresentEnd reached = presentEnd();
    return reached == null ? now - group.lastSeen : reached.silence(group.lastSeen);
  }

  /** Whether the group has released rows, which are then sorted. */
  boolean sortIfReleased(Group group) {
    boolean any = group.pending.size() > 0 && group.pending.earliest() <= of(group);
    if (any) {
      group.pending.sort();
    }
    return any;
  }

  /** How many of the group's sorted rows are released. */
  int released(Group group) {
    return group.pending.countUpTo(of(group));
  }
}
