package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.engine.GroupedBatch;
import dev.tidetable.internal.engine.WindowEngine;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.Order;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Reads a stream one window at a time, with the engine that runs functions, so both see the same
 * windows.
 */
public final class WindowReader implements AutoCloseable {
  private final Source stream;
  private final Feed feed;
  private final WindowEngine engine;
  private final Queue<Timetable> ready = new ArrayDeque<>();
  private boolean begun;

  public WindowReader(Source stream, WindowSpec spec, FeedRequest request, FeedListener listener) {
    this.stream = stream;
    this.feed = stream.read(request, listener);
    this.engine = WindowEngine.passingOn(spec, ready::add);
  }

  /** The next window, or after {@code timeout} the rows that the stream has by then. */
  public Timetable next(Duration timeout) {
    feed.stopAtPresentEnd(false);
    if (!begun && stream.readOptions().order() == Order.TIME) {
      feed.lookAhead();
    }
    if (ready.isEmpty()) {
      // What a peek has released may yet have earlier rows ahead.
      engine.allow(1, begun ? engine.heldBack() : Watermarks.NONE);
    }
    begun = true;
    Instant deadline = Instant.now().plus(timeout);
    boolean ending = false;
    while (ready.isEmpty()) {
      if (!ending && (!stream.waitsForRows() || !Instant.now().isBefore(deadline))) {
        ending = true;
        feed.stopAtPresentEnd(true);
      }
      if (!fetch() && ready.isEmpty()) {
        return Timetable.empty().conform(feed.schema());
      }
    }
    return ready.remove();
  }

  /** The next rows, at most {@code count}. They stay for {@link #next} to cut into windows. */
  public Timetable peek(int count) {
    engine.allow(0, engine.heldBack());
    feed.stopAtPresentEnd(true);
    boolean more = true;
    while (more && engine.firstReleased(count).rowCount() < count) {
      more = fetch();
    }
    List<Timetable> ahead = new ArrayList<>(ready);
    ahead.add(engine.firstReleased(count));
    Timetable rows = Timetable.concat(ahead).first(count);
    return rows.isEmpty() ? rows.conform(feed.schema()) : rows;
  }

  @Override
  public void close() {
    feed.close();
  }

  /** Gives the engine what has come. False at the end. */
  private boolean fetch() {
    Feed.Chunk chunk = feed.poll();

    boolean ended = chunk.watermark() >= Watermarks.END;
    engine.take(
        GroupedBatch.ungrouped(chunk.batches()),
        chunk.controls(),
        ended ? Watermarks.FINAL : chunk.watermark());
    return !ended;
  }
}
