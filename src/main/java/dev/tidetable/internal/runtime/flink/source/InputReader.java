package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.ReadPosition;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.spi.RunTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.jspecify.annotations.Nullable;

/** A reader's partitions of one input, as far as the task has passed their rows on. */
final class InputReader implements AutoCloseable {
  private final SourceSpec spec;
  private final int rank;
  private final SourceReaderContext context;
  private final FetchThread fetching;
  private final Map<Integer, ReadPosition> positions = new TreeMap<>();
  private FetchThread.@Nullable Delivery last;
  private Newest newest = Newest.NONE;
  private boolean complete;

  InputReader(
      SourceSpec spec,
      int rank,
      SourceReaderContext context,
      Deliveries deliveries,
      RunTypes types) {
    this.spec = spec;
    this.rank = rank;
    this.context = context;
    // Every operator of the job has the same parallelism, so a lane is one window subtask.
    this.fetching =
        new FetchThread(
            spec,
            rank,
            context.getIndexOfSubtask(),
            context.currentParallelism(),
            deliveries,
            types);
  }

  void start() {
    fetching.start();
  }

  /** Notes a delivery whose rows have been passed on. */
  void take(FetchThread.Delivery delivery) {
    positions.putAll(delivery.positions());
    // Until the fetcher has all the splits, it does not know what they recall.
    boolean hasAll = delivery.own().partitions() == positions.size();
    newest = hasAll ? delivery.newest() : newest.and(delivery.newest());
    if (delivery.tell()) {
      context.sendSourceEventToCoordinator(delivery.own());
    }
    last = delivery;
  }

  /** A watermark from before a partition was assigned would pass over that partition's rows. */
  long watermark() {
    return complete && last != null && last.own().partitions() == positions.size()
        ? last.watermark()
        : Watermarks.NONE;
  }

  void addSplits(List<KafkaPartitionSplit> splits) {
    Map<Integer, ReadPosition> added = new HashMap<>();
    splits.forEach(split -> added.put(split.getPartition(), TopicSplit.positionOf(split)));
    positions.putAll(added);
    splits.forEach(split -> newest = newest.and(TopicSplit.newestOf(split)));
    fetching.assign(added, newest);
  }

  /** True if that changes whether it can give a watermark. */
  boolean hear(SourceEvents.Others others) {
    fetching.hear(others);
    boolean changed = complete != others.complete();
    complete = others.complete();
    return changed;
  }

  Stream<KafkaPartitionSplit> snapshot(long checkpointId) {
    Map<Integer, Long> offsets = new HashMap<>();
    positions.forEach((partition, position) -> offsets.put(partition, position.offset()));
    context.sendSourceEventToCoordinator(new SourceEvents.Positions(rank, checkpointId, offsets));
    return positions.entrySet().stream()
        .map(next ->
            new TopicSplit(
                rank, spec.topic(rank).partition(next.getKey()), next.getValue(), newest));
  }

  @Override
  public void close() {
    fetching.close();
  }
}
