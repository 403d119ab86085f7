package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.runtime.Driver;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.table.UsageException;
import org.jspecify.annotations.Nullable;

/** Runs a plan as the Flink job. Each call is one start, from the state folder. */
public final class TopicDriver implements Driver {
  private RunRequest request;

  public TopicDriver(RunSpec spec) {
    this.request = RunRequest.of(spec);
  }

  @Override
  public @Nullable Counts run(Goal goal, RunObserver observer) {
    JobRequest job = new JobRequest(request, goal);
    if (goal.countsWindows() && job.parallelism() > 1) {
      throw new UsageException("--windows counts at parallelism 1; leave out --parallelism");
    }
    // Starting over, or from a savepoint, is done once, even if that call then fails.
    return FlinkDriver.run(job, observer, () -> request = request.again());
  }

  @Override
  public void close() {}
}
