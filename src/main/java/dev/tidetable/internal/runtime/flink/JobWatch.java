package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.SlowCalls;
import dev.tidetable.internal.connector.kafka.BrokerWatch;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.OpenWrites;
import dev.tidetable.internal.connector.kafka.TopicInput;
import dev.tidetable.internal.connector.kafka.Transactions;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.resume.Start;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.client.JobCancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Follows a submitted job, and stops it with a savepoint when it reaches its goal or is asked to.
 */
final class JobWatch {
  /** How long a stop waits for its savepoint. The last checkpoint is as safe to go on from. */
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(45);

  private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(5);
  private static final int FAILED_SAVEPOINTS_NOTICE = 10;
  private static final Duration IDLE_NOTICE = Duration.ofSeconds(30);

  private final JobClient job;
  private final Supplier<Future<Map<String, Object>>> accumulators;
  private final JobRequest request;
  private final Start.Accepted accepted;
  private final RunObserver observer;
  private final int parallelism;
  private final long expectedEvents;
  private final Set<String> toldNotices = new HashSet<>();
  private JobReport report = JobReport.of(Map.of());
  private @Nullable CompletableFuture<String> stopping;
  private @Nullable Instant giveUpAt;
  private volatile boolean started;
  private int failedSavepoints;
  private Instant idleNoticeAt = Instant.now().plus(IDLE_NOTICE);

  /** {@code expectedEvents} is how many the run will read, or -1. */
  JobWatch(
      JobClient job,
      Supplier<Future<Map<String, Object>>> accumulators,
      JobRequest request,
      Start.Accepted accepted,
      RunObserver observer,
      int parallelism,
      long expectedEvents) {
    this.job = job;
    this.accumulators = accumulators;
    this.request = request;
    this.accepted = accepted;
    this.observer = observer;
    this.parallelism = parallelism;
    this.expectedEvents = expectedEvents;
  }

  Counts counts() {
    return report.counts();
  }

  boolean reachedGoal() {
    return report.done() == parallelism;
  }

  /** Whether the job ended with a savepoint that this client asked for. */
  boolean stoppedIt() {
    return stopping != null;
  }

  /** Returns when the job has ended, and throws if it failed. */
  void await(String savepointFolder, Duration refreshEvery) throws InterruptedException {
    // An embedded job dies with the process, and its open transactions would hold readers up.
    Runnable abort = this::abortTransactions;
    if (job instanceof EmbeddedJob) {
      OpenWrites.add(abort);
    }
    try (SlowCalls calls = SlowCalls.of(accepted.plan().chain(), observer::notice)) {
      follow(savepointFolder, refreshEvery, calls);
    } finally {
      OpenWrites.remove(abort);
    }
  }

  private void follow(String savepointFolder, Duration refreshEvery, SlowCalls calls)
      throws InterruptedException {
    CompletableFuture<JobExecutionResult> result = job.getJobExecutionResult();

    List<BrokerWatch> brokers = new ArrayList<>();
    try {
      Set<String> watched = new HashSet<>();
      Stream.concat(
              request.run().inputs().stream().map(TopicInput::topic),
              Stream.of(request.run().home()))
          .filter(topic -> watched.add(topic.bootstrap()))
          .forEach(topic -> brokers.add(new BrokerWatch(topic, observer::notice)));
      while (true) {
        try {
          take(
              result
                  .get(refreshEvery.toMillis(), TimeUnit.MILLISECONDS)
                  .getAllAccumulatorResults());
          return;
        } catch (TimeoutException stillRunning) {

          brokers.forEach(BrokerWatch::check);
          refresh();
          if (started && report.running() < parallelism) {
            brokers.forEach(BrokerWatch::checkName);
          }
          try {
            check(calls);
          } catch (TidetableException incurable) {
            abandon();
            throw incurable;
          }
          boolean wasStopping = stoppedIt();
          stopIfDue(savepointFolder);
          if (stoppedIt() && !wasStopping) {
            // A client that has waited long asks a cluster only every two seconds.
            result = job.getJobExecutionResult();
          }
        }
      }
    } catch (ExecutionException e) {
      if (KafkaErrors.find(e, JobCancellationException.class) == null) {
        if (job instanceof EmbeddedJob embedded) {
          embedded.requireCurable(e);
        }
        throw Failures.ofJob(e);
      }
      stopping = null;
      observer.notice(
          "the job ended with no savepoint; the same command goes on from its last checkpoint");
    } finally {
      brokers.forEach(BrokerWatch::close);
    }
  }

  /** Throws if there is no point in waiting for the job. */
  private void check(SlowCalls calls) throws InterruptedException {
    boolean running = report.running() == parallelism;
    if (job instanceof EmbeddedJob embedded) {
      embedded.check(running, observer::notice);
    } else if (running) {
      idleNoticeAt = Instant.now().plus(IDLE_NOTICE);
    } else if (Instant.now().isAfter(idleNoticeAt)) {
      idleNoticeAt = Instant.MAX;
      observer.notice(
          "the job is not running yet; the cluster's web page shows whether it waits for slots,"
              + " restores its state or has failed");
    }
    if (stopping != null && stopping.isCompletedExceptionally()) {
      try {
        stopping.get();
      } catch (ExecutionException e) {
        savepointFailed(e);
      }
    }
    if (giveUpAt != null && Instant.now().isAfter(giveUpAt)) {
      String stuck = calls.stuck();
      if (stuck != null) {
        throw new TidetableException(
            "stopped with no savepoint, and the same command goes on from the last checkpoint: "
                + stuck);
      }
    }
  }

  /** It is tried again, which a run with a goal would otherwise do in silence for ever. */
  private void savepointFailed(ExecutionException failure) {
    if (job instanceof EmbeddedJob embedded) {
      embedded.requireCurable(failure);
    }
    if (++failedSavepoints == FAILED_SAVEPOINTS_NOTICE && giveUpAt == null) {
      observer.notice("still trying to stop with a savepoint: " + Failures.root(failure));
    }
  }

  /** A task that is cancelled takes its transaction back, unless its function never returns. */
  @SuppressWarnings("FutureReturnValueIgnored") // The job's result shows how a cancellation went.
  private void abandon() throws InterruptedException {
    job.cancel();
    try {
      job.getJobExecutionResult().get(CANCEL_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException ended) {
      // A cancelled job has no result.
    } catch (TimeoutException stuck) {
      abortTransactions();
    }
  }

  /** Only this copy's, since another may have taken the run over. */
  private void abortTransactions() {
    if (started) {
      Transactions.abandon(request.run().home(), accepted.owner().transactionPrefix());
    }
  }

  private void refresh() throws InterruptedException {
    try {
      take(accumulators.get().get(5, TimeUnit.SECONDS));
    } catch (ExecutionException | TimeoutException notNow) {
      // The job is starting, restarting or ending. Its result will say if something is wrong.
    }
  }

  private void take(Map<String, Object> figures) {
    report = JobReport.of(figures);
    if (!started && report.running() == parallelism) {
      started = true;
      observer.started();
    }
    report.notices().stream().filter(toldNotices::add).forEach(observer::notice);
    Counts counts = report.counts();
    if (report.running() == parallelism) {
      observer.status(counts);
    }
    if (request.goal().untilEnd()) {
      observer.progress(
          counts.get(Figure.ROWS_IN) + counts.get(Figure.REJECTED) + counts.get(Figure.SKIPPED),
          expectedEvents);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The job's result shows how a cancellation went.
  private void stopIfDue(String savepointFolder) {
    if (giveUpAt == null && observer.stopRequested()) {
      giveUpAt = Instant.now().plus(STOP_PATIENCE);
    }
    if (giveUpAt != null && Instant.now().isAfter(giveUpAt)) {
      job.cancel();
    } else if ((giveUpAt != null || (request.goal().isBounded() && reachedGoal()))
        && (stopping == null || stopping.isCompletedExceptionally())) {
      // Not drained: that would close time windows, and Flink would not resume a source that has
      // ended.
      stopping = job.stopWithSavepoint(false, savepointFolder, SavepointFormatType.NATIVE);
    }
  }
}
