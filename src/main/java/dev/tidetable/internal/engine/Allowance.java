package dev.tidetable.internal.engine;

import dev.tidetable.internal.plan.Goal;

/** How many more windows a run may run. */
final class Allowance {
  private long left;

  void set(long windows) {
    left = windows;
  }

  boolean isCounted() {
    return left != Goal.UNCOUNTED;
  }

  boolean isUsedUp() {
    return left == 0;
  }

  void useOne() {
    left = isCounted() ? Math.max(0, left - 1) : left;
  }
}
