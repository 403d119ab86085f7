package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The job in Flink's test environment, which the product takes for any other cluster. */
@Timeout(180)
class MiniClusterIT {
  @TempDir Path dir;

  @Test
  void eachResultIsThereOnceAfterATaskManagerDies() throws Exception {
    SumRun run = new SumRun(TestBroker.shared(), dir).append(300);
    try (TestCluster cluster = new TestCluster();
        EventStreamProcessor job = run.builder().build()) {
      job.start();
      run.awaitExact();
      assertThat(cluster.flink.listJobs().get()).hasSize(1);
      Await.until(() -> run.append(30).hasUncommittedResults(), "results in an open transaction");

      cluster.replaceTaskManager();
      run.append(300).awaitExact();
    }
  }
}
