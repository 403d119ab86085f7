package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.resume.RunRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * All that a run between two topics is made of.
 *
 * @param parallelism 0 to choose one
 * @param uiPort 0 for no web page
 * @param jars of functions that are not on this JVM's own class path
 */
public record JobRequest(
    RunRequest run,
    Chain chain,
    WindowSpec windows,
    RecordFormat outputFormat,
    Goal goal,
    int parallelism,
    int uiPort,
    List<Path> jars) {
  Duration checkpointEvery() {
    return run.checkpointEvery();
  }
}
