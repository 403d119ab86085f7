package dev.tidetable.internal.spi;

import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.UsageException;

/** The source of a stream that can only be written. */
record Unreadable(String name, ReadOptions readOptions) implements Source {
  @Override
  public Feed read(FeedRequest request, FeedListener listener) {
    throw new UsageException(name + " is a kind of stream that can be written, but not read");
  }
}
