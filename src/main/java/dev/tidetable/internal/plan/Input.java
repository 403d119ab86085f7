package dev.tidetable.internal.plan;

import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Source;

/** One of a run's inputs, with what is asked of it. */
public record Input(Source source, FeedRequest request) {
  public String name() {
    return request.slot().name();
  }

  public int rank() {
    return request.slot().rank();
  }
}
