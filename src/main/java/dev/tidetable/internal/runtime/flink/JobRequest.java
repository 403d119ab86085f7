package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.spi.Option;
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
  public static final Option<Integer> PARALLELISM = Option.of("--parallelism", 0);
  public static final Option<Integer> UI_PORT = Option.of("--ui", 0).forResuming();
  public static final Option<List<String>> JARS = Option.of("--classpath", List.of());

  Duration checkpointEvery() {
    return run.checkpointEvery();
  }
}
