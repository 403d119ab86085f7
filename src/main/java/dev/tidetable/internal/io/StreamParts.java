package dev.tidetable.internal.io;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a processor needs of a stream: where it is, and the size of its windows. */
public record StreamParts(Endpoint endpoint, int rows, @Nullable Duration duration) {
  /** The parts of an {@code EventStream}, a type that this package comes before. */
  public static StreamParts of(AutoCloseable stream) {
    return ((OpaqueStream) stream).parts();
  }
}
