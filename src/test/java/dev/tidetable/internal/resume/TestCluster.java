package dev.tidetable.internal.resume;

import dev.tidetable.testing.Await;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.util.TestStreamEnvironment;

/**
 * Flink's test environment with two TaskManagers, which the product takes for any other cluster.
 */
final class TestCluster implements AutoCloseable {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "jobmanager.bind-host", "127.0.0.1",
          "taskmanager.bind-host", "127.0.0.1",
          "taskmanager.host", "127.0.0.1",
          "rest.bind-address", "127.0.0.1",
          "rest.bind-port", "0",
          "execution.checkpointing.num-retained", "2",
          "heartbeat.interval", "200 ms");

  final MiniCluster flink =
      new MiniCluster(
          new MiniClusterConfiguration.Builder()
              .setConfiguration(Configuration.fromMap(SETTINGS))
              .setNumTaskManagers(2)
              .setNumSlotsPerTaskManager(1)
              .build());

  TestCluster() throws Exception {
    flink.start();
    TestStreamEnvironment.setAsContext(flink, 2);
  }

  void replaceTaskManager() throws Exception {
    flink.terminateTaskManager(0).get();
    flink.startTaskManager();
  }

  @Override
  public void close() {
    TestStreamEnvironment.unsetAsContext();
    Await.result(() -> flink.closeAsync().get());
  }
}
