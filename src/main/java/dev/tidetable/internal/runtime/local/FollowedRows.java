package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.engine.GroupedBatch;
import dev.tidetable.internal.engine.WindowEngine;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.List;

/** A stream's rows as they come, put in time order by the engine that runs functions. */
public final class FollowedRows implements AutoCloseable {
  private final Feed feed;
  private final WindowEngine engine;
  private final List<Timetable> ready = new ArrayList<>();

  public FollowedRows(Source stream, FeedRequest request, FeedListener listener) {
    ReadOptions options = stream.readOptions();
    this.feed = stream.read(request, listener);
    this.engine =
        WindowEngine.passingOn(
            WindowSpec.forReading(1, null, options.zone(), options.order()), ready::add);
  }

  /** The rows that need wait no longer; with {@code last}, all that have been fetched. */
  public List<Timetable> poll(boolean last) {
    Feed.Chunk chunk = feed.poll();
    engine.take(
        GroupedBatch.ungrouped(chunk.batches()),
        chunk.controls(),
        last ? Watermarks.FINAL : chunk.watermark());
    List<Timetable> rows = List.copyOf(ready);
    ready.clear();
    return rows;
  }

  @Override
  public void close() {
    feed.close();
  }
}
