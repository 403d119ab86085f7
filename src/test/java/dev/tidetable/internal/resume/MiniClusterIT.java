package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The job in Flink's test environment, which the product takes for any other cluster. */
@Timeout(180)
class MiniClusterIT {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "jobmanager.bind-host", "127.0.0.1",
          "taskmanager.bind-host", "127.0.0.1",
          "taskmanager.host", "127.0.0.1",
          "rest.bind-address", "127.0.0.1",
          "rest.bind-port", "0",
          "heartbeat.interval", "200 ms");

  @TempDir Path dir;

  @Test
  void eachResultIsThereOnceAfterATaskManagerDies() throws Exception {
    SumRun run = new SumRun(TestBroker.shared(), dir).append(300);
    MiniCluster flink =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(SETTINGS))
                .setNumTaskManagers(2)
                .setNumSlotsPerTaskManager(1)
                .build());
    flink.start();
    TestStreamEnvironment.setAsContext(flink, 2);
    try (EventStreamProcessor job = run.builder().build()) {
      job.start();
      run.awaitExact();
      assertThat(flink.listJobs().get()).hasSize(1);
      Await.until(() -> run.append(30).hasUncommittedResults(), "results in an open transaction");

      flink.terminateTaskManager(0).get();
      flink.startTaskManager();
      run.append(300).awaitExact();
    } finally {
      TestStreamEnvironment.unsetAsContext();
      flink.closeAsync().get();
    }
  }
}
