package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.Shipment;
import dev.tidetable.internal.connector.kafka.Backlog;
import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.resume.Start;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.spi.Ordering;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.util.UUID;
import org.apache.flink.core.execution.JobClient;
import org.jspecify.annotations.Nullable;

/** Runs a function between two topics as the Flink job, from its checks to its savepoint. */
public final class FlinkDriver {
  private final JobRequest request;
  private final RunObserver observer;
  private final @Nullable ClusterFlink cluster =
      ClusterFlink.isPresent() ? new ClusterFlink() : null;

  /** It outlasts a resubmission, so that windows and rows are counted from the same moment. */
  private final String startId = UUID.randomUUID().toString();

  private FlinkDriver(JobRequest request, RunObserver observer) {
    this.request = request;
    this.observer = observer;
  }

  /**
   * Returns when the run has ended, with its counts; or with null, once a detached job is
   * submitted.
   *
   * @param onAccepted is run when the start has passed its checks, and has taken effect
   */
  public static @Nullable Counts run(
      JobRequest request, RunObserver observer, Runnable onAccepted) {
    try (Start start = new Start(request.run())) {
      return new FlinkDriver(request, observer).run(start, onAccepted);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidetableException("interrupted; the same run goes on from its last checkpoint", e);
    } catch (TidetableException e) {
      throw e;
    } catch (Exception e) {
      throw Failures.ofJob(e);
    }
  }

  private @Nullable Counts run(Start start, Runnable onAccepted) throws Exception {
    if (request.parallelism() > Parcel.KEY_GROUPS) {
      throw new UsageException(
          "--parallelism " + request.parallelism() + " is past the limit of " + Parcel.KEY_GROUPS);
    }
    if (cluster != null) {
      cluster.check(request);
    }
    Shipment functions = request.chain().checkPortable();
    if (cluster == null && request.jars().isEmpty()) {
      functions.requireLoadableBy(JobClient.class.getClassLoader());
    }
    try (Cluster input = Cluster.of(request.run().input())) {
      // Asked first, so that the checks take place while rows that are under way come in.
      Backlog committed = Backlog.of(input, request.run().input().name());
      Start.Plan plan =
          start.plan(
              cluster == null,
              cluster == null ? null : cluster.savepoint(),
              StoredState::requireMatches,
              observer::notice);
      onAccepted.run();
      int parallelism = parallelism(plan);
      try (FlinkHost host =
          cluster != null
              ? cluster
              : new EmbeddedFlink(
                  JobSettings.embedded(request, parallelism, start.folder().scratch()), request)) {
        return runOn(host, start, plan, backlog(committed, input, plan), parallelism);
      } catch (TidetableException e) {
        throw start.explain(e);
      } finally {
        start.folder().clearScratch();
      }
    }
  }

  /** The records that the run looks ahead over, and at whose end it stops if it is to. */
  private Backlog backlog(Backlog committed, Cluster input, Start.Plan plan) {
    String topic = request.run().input().name();
    Ordering ordering = plan.feed().ordering();
    Goal goal = request.goal();
    Backlog backlog = committed;
    if (ordering.matters() && goal.goesOnLater()) {
      backlog =
          committed.withRowsUnderWay(
              input, request.run().input(), plan.format(), plan.feed(), observer::notice);
    } else if (goal.drain() || (ordering.matters() && ordering.looksAhead())) {
      backlog = committed.withOpenTransactions(input, topic, observer::notice);
    } else if (goal.untilEnd()) {
      committed.reportHiddenRows(input, topic, observer::notice);
    }
    if (ordering.looksAhead() && plan.snapshot() == null) {
      backlog.reportLookAhead(plan.starts(), observer::notice);
    }
    return backlog;
  }

  private @Nullable Counts runOn(
      FlinkHost host, Start start, Start.Plan plan, Backlog backlog, int parallelism)
      throws Exception {
    String snapshot = plan.snapshot();
    while (true) {
      String startFolder = start.folder().newStart();
      JobClient job =
          host.submit(
              JobSettings.ofJob(request, parallelism, startFolder, snapshot),
              env -> TopicJob.build(env, request, plan, backlog, startId));
      if (cluster != null && !cluster.isAttached()) {
        return null;
      }
      if (request.uiPort() != 0) {
        observer.notice("Flink's web page is at http://127.0.0.1:" + request.uiPort());
      }
      JobWatch watch =
          new JobWatch(
              job,
              () -> host.accumulators(job, startId),
              request,
              plan.claim().owner().transactionPrefix(),
              observer,
              parallelism,
              snapshot == null ? backlog.countFrom(plan.starts()) : -1);
      watch.await(startFolder, host.refreshEvery());
      snapshot = start.folder().newestSnapshot();
      if (!watch.stoppedIt() || snapshot == null) {
        return watch.counts();
      }
      start.stopped(plan, snapshot, request.goal().drain() && watch.reachedGoal());
      // A failure between reaching the goal and the savepoint sets the job back, short of its goal.
      if (watch.reachedGoal() || observer.stopRequested()) {
        suggestLookAhead(watch.counts(), plan.feed().ordering());
        return watch.counts();
      }
    }
  }

  private void suggestLookAhead(Counts counts, Ordering ordering) {
    if (counts.get(Counts.Figure.LATE) > 0 && !ordering.looksAhead()) {
      observer.notice(
          "with --look-ahead, rows that a topic has at the start are never late against each"
              + " other");
    }
  }

  private int parallelism(Start.Plan plan) {
    if (request.goal().countsWindows()) {
      return 1;
    }
    if (request.parallelism() > 0) {
      return request.parallelism();
    }
    if (cluster != null) {
      return cluster.parallelism();
    }
    int useful = request.windows().groupBy().isEmpty() ? 1 : plan.ends().size();
    return Math.min(useful, Math.min(Runtime.getRuntime().availableProcessors(), 8));
  }
}
