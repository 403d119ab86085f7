package dev.tidetable.internal.spi;

import dev.tidetable.options.OnError;
import dev.tidetable.options.ReadOptions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Somewhere that rows can be read from. It holds settings, and opens nothing itself. */
public interface Source {
  /** The limit on one event or line. */
  int MAX_EVENT_BYTES = 16 << 20;

  String name();

  /** What a run calls it, unless it is given a name. */
  default String inputName() {
    return name();
  }

  ReadOptions readOptions();

  Feed read(FeedRequest request, FeedListener listener);

  /** What is done with bad rows, or null for this stream's default. */
  default @Nullable OnError onError(@Nullable OnError given, boolean keepsRejected) {
    return given;
  }

  /** Whether a reader that wants more rows should wait for them. */
  default boolean waitsForRows() {
    return false;
  }

  /** Whether it can be read again from any position, so that a run on it can resume. */
  default boolean canResume() {
    return false;
  }

  /** Whether its feed gives rows in the order that {@link #readOptions} ask for. */
  default boolean isOrdered() {
    return false;
  }

  /** Whether writing to {@code sink} would change what is read from here. */
  default boolean isChangedBy(Sink sink) {
    return equals(sink);
  }

  /** Where the row with this place lies, as its user would look for it. */
  default Origin origin(long place) {
    return Origin.row(name(), place + 1);
  }

  /** The clock by which rows wait, if a test moves that. */
  default Optional<ManualClock> manualClock() {
    return Optional.empty();
  }

  /** Whether rows go on arriving for as long as a run lasts. */
  default boolean isEndless() {
    return waitsForRows() || manualClock().isPresent();
  }
}
