package dev.tidetable.internal.plan;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every option of a run, whichever driver it gets.
 *
 * @param output null if the functions' results go nowhere
 * @param resumable the options that only a run between topics has
 */
public record RunSpec(
    Source input,
    @Nullable Sink output,
    @Nullable Sink rejected,
    Chain chain,
    WindowSpec windows,
    FeedRequest feed,
    Resumable resumable) {
  /** Each is null, false or 0 if it was not given. */
  public record Resumable(
      @Nullable String name,
      @Nullable String state,
      boolean fresh,
      @Nullable String restore,
      @Nullable Duration checkpointEvery,
      int parallelism,
      int uiPort,
      List<Path> jars) {}
}
