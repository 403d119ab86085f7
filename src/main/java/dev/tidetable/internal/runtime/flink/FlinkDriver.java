package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.Shipment;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.resume.InputStart;
import dev.tidetable.internal.resume.Start;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.spi.Ordering;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.flink.core.execution.JobClient;
import org.jspecify.annotations.Nullable;

/** Runs a plan as the Flink job, from its checks to its savepoint. */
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
    Start.Accepted accepted =
        start.accept(
            cluster == null,
            cluster == null ? null : cluster.savepoint(),
            StoredState::requireMatches,
            observer::notice);
    onAccepted.run();
    int parallelism = parallelism(accepted);
    try (FlinkHost host =
        cluster != null
            ? cluster
            : new EmbeddedFlink(
                JobSettings.embedded(request, parallelism, start.folder().scratch()), request)) {
      return runOn(
          host,
          start,
          accepted,
          start.inputs(accepted, request.goal(), observer::notice),
          parallelism);
    } catch (TidetableException e) {
      throw start.explain(e);
    } finally {
      start.folder().clearScratch();
    }
  }

  private @Nullable Counts runOn(
      FlinkHost host,
      Start start,
      Start.Accepted accepted,
      List<InputStart> inputs,
      int parallelism)
      throws Exception {
    String snapshot = accepted.snapshot();
    while (true) {
      String startFolder = start.folder().newStart();
      JobClient job =
          host.submit(
              JobSettings.ofJob(request, parallelism, startFolder, snapshot),
              env -> TopicJob.build(env, request, accepted, inputs, startId));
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
              accepted,
              observer,
              parallelism,
              snapshot == null
                  ? inputs.stream()
                      .mapToLong(input -> input.backlog().countFrom(input.starts()))
                      .sum()
                  : -1);
      watch.await(startFolder, host.refreshEvery());
      snapshot = start.folder().newestSnapshot();
      if (!watch.stoppedIt() || snapshot == null) {
        return watch.counts();
      }
      start.stopped(accepted, snapshot, request.goal().drain() && watch.reachedGoal());
      // A failure between reaching the goal and the savepoint sets the job back, short of its goal.
      if (watch.reachedGoal() || observer.stopRequested()) {
        suggestLookAhead(watch.counts(), request.run().spec().first().request().ordering());
        explainHeldRows(watch.counts(), inputs);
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

  private void explainHeldRows(Counts counts, List<InputStart> inputs) {
    String holding =
        inputs.stream()
            .filter(start -> start.backlog().holdsMerge())
            .map(start -> start.input().topic().name())
            .collect(Collectors.joining(" and "));
    if (!holding.isEmpty() && counts.get(Counts.Figure.WAITING) > 0) {
      observer.notice(
          holding
              + " had a record within --idle, so other inputs' rows that are later than its last"
              + " wait for the next run; if no more will come, give --idle 0s or --drain");
    }
  }

  private int parallelism(Start.Accepted accepted) {
    if (request.goal().countsWindows()) {
      return 1;
    }
    if (request.parallelism() > 0) {
      return request.parallelism();
    }
    if (cluster != null) {
      return cluster.parallelism();
    }
    int useful = request.windows().groupBy().isEmpty() ? 1 : accepted.partitions();
    return Math.min(useful, Math.min(Runtime.getRuntime().availableProcessors(), 8));
  }
}
