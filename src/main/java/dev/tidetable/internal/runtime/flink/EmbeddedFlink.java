package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.internal.runtime.flink.state.ChecksumStorage;
import dev.tidetable.table.TidetableException;
import java.net.BindException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.slf4j.LoggerFactory;

/** All of Flink inside this JVM. It starts in the background, while the job is being laid out. */
final class EmbeddedFlink implements FlinkHost {
  private final Configuration settings;
  private final JobRequest request;
  private final MiniCluster cluster;
  private final FutureTask<Boolean> started;

  EmbeddedFlink(Configuration settings, JobRequest request) {
    this.settings = settings;
    this.request = request;
    MiniClusterConfiguration layout =
        new MiniClusterConfiguration.Builder()
            .setConfiguration(settings)
            .setNumTaskManagers(1)
            .setNumSlotsPerTaskManager(settings.get(TaskManagerOptions.NUM_TASK_SLOTS))
            .build();
    this.cluster =
        request.uiPort() == 0 ? new PagelessMiniCluster(layout) : new MiniCluster(layout);
    this.started =
        new FutureTask<>(() -> {
          cluster.start();
          return true;
        });
    new Thread(started, "tidetable-flink-start").start();
  }

  @Override
  public JobClient submit(Configuration job, Consumer<StreamExecutionEnvironment> build)
      throws Exception {
    ClassLoader functions = request.chain().steps().get(0).getClass().getClassLoader();
    Configuration all = new Configuration(settings);
    all.addAll(job);
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(all, functions);
    build.accept(env);
    StreamGraph plan = env.getStreamGraph();
    var checkpoints = new Path(all.get(CheckpointingOptions.CHECKPOINTS_DIRECTORY));
    if (isLocal(checkpoints)) {
      plan.setCheckpointStorage(ChecksumStorage.around(StateDisk.storage(checkpoints, all)));
    }
    JobGraph graph = plan.getJobGraph(functions, null);
    for (var jar : request.jars()) {
      graph.addJar(Path.fromLocalFile(jar.toAbsolutePath().toFile()));
    }
    var state = checkpoints.getParent();
    String folder = isLocal(state) ? state.getPath() : state.toString();
    try {
      started.get();
      return new EmbeddedJob(
          cluster,
          cluster.submitJob(graph).get().getJobID(),
          folder,
          all.contains(StateRecoveryOptions.SAVEPOINT_PATH));
    } catch (ExecutionException e) {
      if (KafkaErrors.find(e, BindException.class) != null && request.uiPort() != 0) {
        throw new TidetableException(
            "--ui " + request.uiPort() + ": that port is in use; choose another", e);
      }
      if (Failures.root(e) instanceof UnknownHostException && isLocal(state)) {
        throw new TidetableException(
            "Flink cannot start, since this machine's own name does not resolve; add what"
                + " \"hostname\" prints to /etc/hosts, for 127.0.0.1",
            e);
      }
      if (isLocal(state)) {
        // Flink unpacks a part of itself into the scratch folder.
        StateDisk.requireNoRefusal(folder, e);
      }
      throw e;
    }
  }

  @Override
  public Future<Map<String, Object>> accumulators(JobClient job, String startId) {
    return CompletableFuture.completedFuture(JobReport.localAccumulators(startId));
  }

  @Override
  public Duration refreshEvery() {
    return Duration.ofMillis(request.goal().isBounded() ? 50 : 200);
  }

  @Override
  public void close() {
    try {
      started.get();
      cluster.closeAsync().get(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // The job is over and its state is stored, or it never ran and the caller has the cause.
      LoggerFactory.getLogger(EmbeddedFlink.class).debug("Flink did not shut down cleanly.", e);
    }
  }

  private static boolean isLocal(Path folder) {
    return "file".equals(folder.toUri().getScheme());
  }
}
