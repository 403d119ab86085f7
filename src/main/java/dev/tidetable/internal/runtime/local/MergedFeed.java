package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.plan.Merge;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.table.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Several inputs as one feed. The one that is furthest behind is read first, so that the others'
 * rows wait in their streams and not on the heap.
 */
final class MergedFeed implements Feed {
  private final List<Feed> feeds;
  private final Merge merge;
  private final BiConsumer<Batch, String> misfit;
  private final long[] watermarks;

  /** {@code misfit} is as for {@link Merge#conform}. */
  MergedFeed(List<Feed> feeds, Merge merge, BiConsumer<Batch, String> misfit) {
    this.feeds = feeds;
    this.merge = merge;
    this.misfit = misfit;
    RunTypes types = LocalTypes.of(merge.schema());
    feeds.forEach(feed -> feed.share(types));
    this.watermarks = new long[feeds.size()];
    Arrays.fill(watermarks, Watermarks.NONE);
  }

  @Override
  public Chunk poll() {
    List<Batch> batches = new ArrayList<>();
    List<Control> controls = new ArrayList<>();
    int last = furthestBehind();
    poll(last, batches, controls);
    if (batches.isEmpty()) {
      // A live feed pauses by itself, and a quiet one goes by how far the others have got.
      IntStream.range(0, feeds.size())
          .filter(other -> other != last)
          .forEach(other -> poll(other, batches, controls));
    }
    long watermark = watermarks[furthestBehind()];
    // A file's watermark is its last row's time, and more rows of that time may follow.
    boolean isTime = watermark != Watermarks.NONE && watermark < Watermarks.ALL;
    return new Chunk(batches, controls, isTime && !isLive() ? watermark - 1 : watermark);
  }

  @Override
  public void lookAhead() {
    feeds.forEach(Feed::lookAhead);
  }

  @Override
  public void stopAtPresentEnd(boolean stop) {
    feeds.forEach(feed -> feed.stopAtPresentEnd(stop));
    Arrays.fill(watermarks, Watermarks.NONE);
  }

  @Override
  public boolean isLive() {
    return feeds.getFirst().isLive();
  }

  @Override
  public Schema schema() {
    return merge.schema();
  }

  @Override
  public void close() {
    feeds.forEach(Feed::close);
  }

  private void poll(int input, List<Batch> batches, List<Control> controls) {
    InputProgress.Report others = InputProgress.Report.NOBODY;
    for (int other = 0; other < feeds.size(); other++) {
      others = other == input ? others : others.and(feeds.get(other).progress());
    }
    feeds.get(input).hearOtherInputs(others);
    Chunk chunk = feeds.get(input).poll();
    chunk.batches().stream()
        .map(batch -> merge.conform(batch, misfit))
        .filter(batch -> batch.size() > 0)
        .forEach(batches::add);
    controls.addAll(chunk.controls());
    watermarks[input] = chunk.watermark();
  }

  private int furthestBehind() {
    int last = 0;
    for (int input = 1; input < watermarks.length; input++) {
      last = watermarks[input] < watermarks[last] ? input : last;
    }
    return last;
  }
}
