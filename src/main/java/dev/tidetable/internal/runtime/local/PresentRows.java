package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.TimeSorter;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.Order;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** All the rows that a stream has now, in exact time order unless its options say otherwise. */
public final class PresentRows implements AutoCloseable {
  private final Feed feed;
  private final @Nullable TimeSorter sorter;
  private final Deque<Batch> ready = new ArrayDeque<>();
  private boolean ended;
  private long toSkip;

  public PresentRows(Source stream, FeedRequest request, FeedListener listener) {
    feed = stream.read(request, listener);

    sorter =
        stream.isOrdered()
            ? null
            : stream.readOptions().order() == Order.TIME
                ? new TimeSorter()
                : TimeSorter.keepingOrder();
    try {
      feed.stopAtPresentEnd(true);
      if (sorter != null) {
        for (Batch batch = poll(); batch != null; batch = poll()) {
          sorter.add(batch);
        }
        toSkip =
            request.from() instanceof StartAt.Last last
                ? Math.max(0, sorter.rowCount() - last.rows())
                : 0;
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The columns of every table, unless rows come from a pipe as they happen. */
  public Schema schema() {
    return sorter == null || sorter.rowCount() == 0 ? feed.schema() : sorter.schema();
  }

  public boolean isLive() {
    return feed.isLive();
  }

  /** The next rows, or null after the last. */
  public @Nullable Timetable next() {
    while (true) {
      Batch batch = sorter == null ? poll() : sorter.next();
      if (batch == null) {
        return null;
      }
      int skipped = (int) Math.min(toSkip, batch.size());
      toSkip -= skipped;
      if (skipped < batch.size()) {
        return batch.rows().slice(skipped, batch.size());
      }
    }
  }

  @Override
  public void close() {
    feed.close();
    if (sorter != null) {
      sorter.close();
    }
  }

  private @Nullable Batch poll() {
    while (ready.isEmpty() && !ended) {
      Feed.Chunk chunk = feed.poll();
      ready.addAll(chunk.batches());
      ended = chunk.watermark() >= Watermarks.END;
    }
    return ready.poll();
  }
}
