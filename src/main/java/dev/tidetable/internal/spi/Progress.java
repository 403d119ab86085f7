package dev.tidetable.internal.spi;

/** Hears how far an input has been read, in the thread that reads it. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (bytesRead, totalBytes) -> {};

  /** {@code totalBytes} is -1 where it is not known. */
  void at(long bytesRead, long totalBytes);
}
