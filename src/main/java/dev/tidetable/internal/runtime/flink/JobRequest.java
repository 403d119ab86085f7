package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.spi.Option;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One start of a run as a Flink job. */
public record JobRequest(RunRequest run, Goal goal) {
  public static final Option<Integer> PARALLELISM = Option.of("--parallelism", 0);
  public static final Option<Integer> UI_PORT = Option.of("--ui", 0).forResuming();
  public static final Option<List<String>> JARS = Option.of("--classpath", List.of());

  /** As the user gave it, before its steps are prepared. */
  Chain chain() {
    return run.spec().chain();
  }

  WindowSpec windows() {
    return run.spec().windows();
  }

  /** 0 to choose one. */
  int parallelism() {
    return run.spec().options().get(PARALLELISM);
  }

  /** 0 for no web page. */
  int uiPort() {
    return run.spec().options().get(UI_PORT);
  }

  /** Of functions that are not on this JVM's own class path. */
  List<Path> jars() {
    return run.spec().options().get(JARS).stream().map(Path::of).toList();
  }

  Duration checkpointEvery() {
    return run.checkpointEvery();
  }
}
