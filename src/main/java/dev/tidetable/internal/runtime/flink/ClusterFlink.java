package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.resume.StateFolder;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The cluster that {@code flink run} has set up for this program. */
final class ClusterFlink implements FlinkHost {
  private final StreamExecutionEnvironment asGiven =
      StreamExecutionEnvironment.getExecutionEnvironment();

  /** Whether this program was started by {@code flink run}. */
  static boolean isPresent() {
    return !StreamExecutionEnvironment.areExplicitEnvironmentsAllowed();
  }

  boolean isAttached() {
    return asGiven.getConfiguration().get(DeploymentOptions.ATTACHED);
  }

  /** What {@code flink run -p} or the cluster's settings say. */
  int parallelism() {
    return Math.max(1, asGiven.getParallelism());
  }

  /** What {@code flink run -s} names. */
  @Nullable String savepoint() {
    return asGiven.getConfiguration().get(StateRecoveryOptions.SAVEPOINT_PATH);
  }

  /** Refuses by name what makes no sense on a cluster. */
  void check(JobRequest request) {
    if (!StateFolder.hasScheme(request.run().state())) {
      throw new UsageException(
          "on a cluster, --state is required, as a URI that every node reaches, such as"
              + " s3://bucket/run or file:///shared/run");
    }
    if (request.uiPort() != 0) {
      throw new UsageException("--ui makes no sense on a cluster, which has its own web page");
    }
    if (request.goal().isBounded() && !isAttached()) {
      throw new UsageException(
          (request.goal().untilEnd() ? "--until" : "--windows")
              + " needs an attached client to stop the job; leave out flink run's --detached");
    }
    if (request.run().fresh() && savepoint() != null) {
      throw new UsageException(
          "--fresh starts over, and flink run -s goes on from a savepoint; give one of them");
    }
  }

  @Override
  public JobClient submit(Configuration job, Consumer<StreamExecutionEnvironment> build)
      throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.configure(job);
    build.accept(env);
    return env.executeAsync();
  }

  @Override
  public Future<Map<String, Object>> accumulators(JobClient job, String startId) {
    return job.getAccumulators();
  }

  /** A question costs the client, the JobManager and a TaskManager some ten milliseconds in all. */
  @Override
  public Duration refreshEvery() {
    return Duration.ofMillis(250);
  }

  @Override
  public void close() {}
}
