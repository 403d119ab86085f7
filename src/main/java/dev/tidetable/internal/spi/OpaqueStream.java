package dev.tidetable.internal.spi;

/** The base of every public stream. It keeps the way to a stream's parts out of the public API. */
public abstract class OpaqueStream {
  /** For {@link StreamParts#of} alone. */
  protected abstract StreamParts parts();
}
