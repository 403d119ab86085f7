package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.PresentEnd;

/** Windows that end at a time. One runs on its group's next row, or when no row will ever come. */
interface EndingPolicy extends WindowPolicy {
  @Override
  default long completeAt(StageState state, Reach reach) {
    if (!state.holdsRows()) {
      return emptyAt(state, reach);
    }
    PendingRows rows = state.pending;
    long last = endsAt(state);
    int size = rows.countUpTo(last);
    if (size == rows.size()) {
      return reach.isFinal() ? state.latest(size) : Group.NEVER;
    }
    // A live run would go on to release the next row. This one stops, so it must not wait for that.
    PresentEnd end = reach.presentEnd();
    return end != null && rows.time(size) <= end.askedAt() ? last : rows.time(size);
  }

  /** As {@link #completeAt}, for a group that has no rows. */
  default long emptyAt(StageState state, Reach reach) {
    return Group.NEVER;
  }

  @Override
  default int nextSize(StageState state, int released, int mergeUpTo) {
    int size = waitingInNext(state);
    // Closing it would make its own unreleased rows late.
    return released >= size ? size : NOT_YET;
  }

  @Override
  default int waitingInNext(StageState state) {
    return state.pending.countUpTo(endsAt(state));
  }

  @Override
  default boolean takesAnyTime() {
    return false;
  }
}
