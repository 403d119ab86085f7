package dev.tidetable.internal.runtime;

import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.plan.Goal;
import org.jspecify.annotations.Nullable;

/** Runs a chain between two streams. Each call goes on where the last one ended. */
public interface Driver extends AutoCloseable {

  /**
   * Runs to the goal or until asked to stop, and gives this call's counts; null for a detached job.
   */
  @Nullable Counts run(Goal goal, RunObserver observer);

  @Override
  void close();
}
