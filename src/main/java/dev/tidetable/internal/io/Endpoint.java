package dev.tidetable.internal.io;

import dev.tidetable.internal.window.Feed;
import dev.tidetable.internal.window.FeedListener;
import dev.tidetable.internal.window.FeedRequest;
import dev.tidetable.options.OnError;
import dev.tidetable.options.ReadOptions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Somewhere that rows can be read from and appended to. It holds settings, and opens nothing
 * itself.
 */
public interface Endpoint extends Destination {
  String name();

  /** What is done with bad rows, or null for this stream's default. */
  default @Nullable OnError onError(@Nullable OnError given, boolean keepsRejected) {
    return given;
  }

  ReadOptions readOptions();

  Feed read(FeedRequest request, FeedListener listener);

  /** Whether a reader that wants more rows should wait for them. */
  default boolean waitsForRows() {
    return false;
  }

  /** The stand-in for Kafka that this is, if it is one. */
  default Optional<RehearsalEndpoint> rehearsal() {
    return Optional.empty();
  }
}
