package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.engine.HeapGuard;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointFailureManager;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.jspecify.annotations.Nullable;

/**
 * A job in this JVM, whose failures its client can see as they happen. Flink would restart it for a
 * minute after one that no restart cures, and then name only that it had given up.
 */
final class EmbeddedJob implements JobClient {
  private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(250);

  /** A job that has failed still seems to run if its function never returns. */
  private static final Duration WHILE_RUNNING = Duration.ofSeconds(5);

  private final MiniCluster cluster;
  private final JobClient job;
  private final String folder;
  private final boolean resumes;
  private final Set<String> toldFailures = new HashSet<>();
  private boolean hasRun;
  private long lastFailureAt;
  private Instant askedAt = Instant.now();
  private boolean checkpointFailed;
  private @Nullable CompletableFuture<String> ownCheckpoint;

  /** {@code folder} is the state folder, as a user knows it. */
  EmbeddedJob(MiniCluster cluster, JobID id, String folder, boolean resumes) {
    this.cluster = cluster;
    this.folder = folder;
    this.resumes = resumes;
    this.job =
        new MiniClusterJobClient(
            id,
            cluster,
            EmbeddedJob.class.getClassLoader(),
            MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
  }

  /**
   * Throws if the job has met what no restart cures. Call it often.
   *
   * @param running whether all subtasks have restored their state, and none has failed since
   */
  void check(boolean running, Consumer<String> notices) throws InterruptedException {
    hasRun |= running;
    checkDisk();
    findWhyCheckpointsFail(running);
    // While Flink restores, no row passes the engine, whose guard would tell.
    if (!running && HeapGuard.isFull()) {
      throw outOfMemory();
    }
    if (Instant.now().isAfter(askedAt.plus(running ? WHILE_RUNNING : BETWEEN_QUESTIONS))) {
      Throwable failure = newFailure();
      askedAt = Instant.now();
      if (failure != null) {
        requireCurable(failure);
        String cause = Failures.root(failure).toString();
        checkpointFailed =
            cause.contains(CheckpointFailureManager.EXCEEDED_CHECKPOINT_TOLERABLE_FAILURE_MESSAGE);
        // The watch on the broker tells of that.
        if (!KafkaErrors.isPassing(failure) && toldFailures.add(cause)) {
          notices.accept("going back to the last checkpoint after a failure: " + cause);
        }
      }
    }
  }

  /** Throws, in the user's terms, a failure of the job or a snapshot that would only come again. */
  void requireCurable(Throwable wrapped) {
    checkDisk();
    Throwable failure = Failures.original(wrapped);
    if (Failures.isOutOfMemory(failure)) {
      throw outOfMemory();
    }
    TidetableException codec = KafkaErrors.ofCodec(failure);
    if (codec != null) {
      throw codec;
    }
    if (KafkaErrors.find(failure, TidetableException.class) != null) {
      if (!KafkaErrors.isPassing(failure)) {
        throw Failures.ofJob(failure);
      }
    } else {
      StateDisk.requireNoRefusal(folder, failure);
    }
  }

  @Override
  public JobID getJobID() {
    return job.getJobID();
  }

  @Override
  public CompletableFuture<JobStatus> getJobStatus() {
    return job.getJobStatus();
  }

  @Override
  public CompletableFuture<Void> cancel() {
    return job.cancel();
  }

  @Override
  public CompletableFuture<String> stopWithSavepoint(
      boolean drain, @Nullable String directory, SavepointFormatType format) {
    return job.stopWithSavepoint(drain, directory, format);
  }

  @Override
  public CompletableFuture<String> triggerSavepoint(
      @Nullable String directory, SavepointFormatType format) {
    return job.triggerSavepoint(directory, format);
  }

  @Override
  public CompletableFuture<Map<String, Object>> getAccumulators() {
    return job.getAccumulators();
  }

  @Override
  public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
    return job.getJobExecutionResult();
  }

  private void checkDisk() {
    IOException refusal = StateDisk.takeRefusal(getJobID());
    if (refusal != null) {
      throw StateDisk.explain(folder, refusal);
    }
  }

  /** Flink gives the cause only to whoever asked for the checkpoint, so this asks for the next. */
  private void findWhyCheckpointsFail(boolean running) throws InterruptedException {
    if (ownCheckpoint != null && ownCheckpoint.isDone()) {
      try {
        ownCheckpoint.get();
        checkpointFailed = false;
      } catch (ExecutionException e) {
        requireCurable(e);
      }
      ownCheckpoint = null;
    }
    if (running && checkpointFailed && ownCheckpoint == null) {
      ownCheckpoint = cluster.triggerCheckpoint(getJobID());
    }
  }

  private @Nullable Throwable newFailure() throws InterruptedException {
    try {
      ErrorInfo last =
          cluster.getExecutionGraph(getJobID()).get(5, TimeUnit.SECONDS).getFailureInfo();
      if (last == null || last.getTimestamp() == lastFailureAt) {
        return null;
      }
      lastFailureAt = last.getTimestamp();
      return Failures.original(last.getException());
    } catch (ExecutionException | TimeoutException notNow) {
      // The job is starting or ending. Its result will say if something is wrong.
      return null;
    }
  }

  private TidetableException outOfMemory() {
    return resumes && !hasRun
        ? HeapGuard.refusalToRestore(folder)
        : HeapGuard.refusal("the run is");
  }
}
