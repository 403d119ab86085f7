package dev.tidetable.internal.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a processor needs of a stream: where it is, and the size of its windows. */
public record StreamParts(Source source, Sink sink, int rows, @Nullable Duration duration) {
  /** The parts of an {@code EventStream}, a type that this package comes before. */
  public static StreamParts of(AutoCloseable stream) {
    return ((OpaqueStream) stream).parts();
  }
}
