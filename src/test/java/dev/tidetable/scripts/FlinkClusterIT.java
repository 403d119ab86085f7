package dev.tidetable.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.FlinkCluster;
import dev.tidetable.testing.Processes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlinkClusterIT {
  @TempDir Path dir;

  private Processes.Launch script(String command) {
    return Processes.command(List.of("bin/flink-cluster", command))
        .env("TIDETABLE_FLINK_DIR", dir.toString());
  }

  @Test
  @Tag("slow")
  void replacesATaskManagerAndLeavesNothingRunning() {
    Collection<ProcessHandle> processes;
    try (FlinkCluster cluster = FlinkCluster.start(dir.resolve("with space"))) {
      assertThat(cluster.get("/overview").path("taskmanagers").asInt()).isEqualTo(2);
      assertThat(cluster.list()).contains("No running jobs");
      cluster.killTaskManager(1);
      assertThat(cluster.processes()).containsOnlyKeys("jobmanager", "taskmanager-2");
      cluster.startTaskManager();
      processes = cluster.processes().values();
      assertThat(processes).hasSize(3);
    }
    Await.until(
        () -> processes.stream().allMatch(process -> process.info().command().isEmpty()),
        "the end of the cluster's processes");
  }

  @Test
  @Tag("slow")
  void namesAPortInUse() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = String.valueOf(taken.getLocalPort());
      Processes.Finished run =
          script("start")
              .env("TIDETABLE_FLINK_RPC_PORT", port)
              .env("TIDETABLE_FLINK_REST_PORT", String.valueOf(Processes.freePort()))
              .run();
      assertThat(run.status()).isEqualTo(1);
      assertThat(run.stderr()).contains("jobmanager did not start", port);
    }
  }

  @Test
  void sparesAProcessThatHasInheritedAnId() throws IOException {
    try (CliProcess bystander = Processes.command(List.of("sleep", "60")).start()) {
      Files.writeString(dir.resolve("jobmanager.pid"), bystander.pid() + "\n");
      script("stop").run().succeeded();
      assertThat(bystander.isAlive()).isTrue();
      assertThat(dir).isEmptyDirectory();
    }
  }
}
