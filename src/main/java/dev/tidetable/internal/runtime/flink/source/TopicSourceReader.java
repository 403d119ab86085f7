package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.ReadPosition;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.runtime.flink.data.WindowQuota;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** Gives Flink the parcels and watermarks of some partitions. Its watermarks are in nanoseconds. */
final class TopicSourceReader implements SourceReader<Parcel, KafkaPartitionSplit> {
  private final SourceSpec spec;
  private final SourceReaderContext context;
  private final FetchThread fetching;
  private final Map<Integer, ReadPosition> positions = new TreeMap<>();
  private FetchThread.@Nullable Delivery last;
  private Newest newest = Newest.NONE;
  private boolean complete;

  TopicSourceReader(SourceSpec spec, SourceReaderContext context) {
    this.spec = spec;
    this.context = context;
    // Every operator of the job has the same parallelism, so a lane is one window subtask.
    this.fetching =
        new FetchThread(spec, context.getIndexOfSubtask(), context.currentParallelism());
  }

  @Override
  public void start() {
    fetching.start();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Parcel> output) {
    if (isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    FetchThread.Delivery delivery = fetching.poll();
    if (delivery != null) {
      delivery.parcels().forEach(output::collect);
      positions.putAll(delivery.positions());
      // Until the fetcher has all the splits, it does not know what they recall.
      boolean hasAll = delivery.own().partitions() == positions.size();
      newest = hasAll ? delivery.newest() : newest.and(delivery.newest());
      if (delivery.tell()) {
        context.sendSourceEventToCoordinator(delivery.own());
      }
      last = delivery;
    }
    // A watermark from before a partition was assigned would pass over that partition's rows.
    if (complete && last != null && last.own().partitions() == positions.size()) {
      boolean drains = last.watermark() == Watermarks.END && spec.goal().drain();
      output.emitWatermark(new Watermark(drains ? Watermarks.FINAL : last.watermark()));
    }
    return delivery == null ? InputStatus.NOTHING_AVAILABLE : InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return isDone() ? new CompletableFuture<>() : fetching.isAvailable();
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    Map<Integer, ReadPosition> added = new HashMap<>();
    splits.forEach(split -> added.put(split.getPartition(), TopicSplit.positionOf(split)));
    positions.putAll(added);
    splits.forEach(split -> newest = newest.and(TopicSplit.newestOf(split)));
    fetching.assign(added, newest);
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    SourceEvents.Others others = (SourceEvents.Others) event;
    fetching.hear(others.report());
    if (complete != others.complete()) {
      complete = others.complete();
      fetching.wakeTask();
    }
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    Map<Integer, Long> offsets = new HashMap<>();
    positions.forEach((partition, position) -> offsets.put(partition, position.offset()));
    context.sendSourceEventToCoordinator(new SourceEvents.Positions(checkpointId, offsets));
    return positions.entrySet().stream()
        .<KafkaPartitionSplit>map(
            next -> new TopicSplit(spec.topic().partition(next.getKey()), next.getValue(), newest))
        .toList();
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() {
    fetching.close();
  }

  private boolean isDone() {
    return spec.goal().countsWindows() && WindowQuota.isUsedUp(spec.startId());
  }
}
