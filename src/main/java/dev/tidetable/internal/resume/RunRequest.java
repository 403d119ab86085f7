package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.options.MissingTopic;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A run between topics, as a user asks for it.
 *
 * @param state the state folder, as a path or URI
 * @param restore a savepoint or checkpoint, or {@link #LATEST}; either accepts changed parameters
 */
public record RunRequest(
    Identity identity,
    Topic input,
    RecordFormat format,
    FeedRequest feed,
    Topic output,
    MissingTopic missingOutput,
    Topic rejected,
    String state,
    boolean fresh,
    @Nullable String restore,
    Duration checkpointEvery) {
  public static final String LATEST = "latest";
  public static final Option<String> NAME = Option.of("--name");
  public static final Option<String> STATE = Option.<String>of("--state").forResuming();
  public static final Option<Boolean> FRESH = Option.of("--fresh", false).forResuming();
  public static final Option<String> RESTORE = Option.<String>of("--restore").forResuming();
  public static final Option<Duration> CHECKPOINT_EVERY =
      Option.of("--checkpoint-every", Duration.ofSeconds(1)).forResuming();
}
