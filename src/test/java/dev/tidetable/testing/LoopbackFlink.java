package dev.tidetable.testing;

import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.test.junit5.MiniClusterExtension;

/** Flink's MiniCluster for a test's own jobs, listening on the loopback address only. */
public final class LoopbackFlink {
  private LoopbackFlink() {}

  public static MiniClusterExtension withSlots(int slots) {
    Configuration settings = new Configuration();
    List.of("rest.bind-address", "rest.address", "jobmanager.bind-host", "taskmanager.bind-host")
        .forEach(name -> settings.setString(name, "127.0.0.1"));
    return new MiniClusterExtension(
        new MiniClusterResourceConfiguration.Builder()
            .setNumberSlotsPerTaskManager(slots)
            .setConfiguration(settings)
            .build());
  }
}
