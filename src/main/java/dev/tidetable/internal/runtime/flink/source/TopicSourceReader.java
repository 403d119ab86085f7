package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.runtime.flink.data.WindowQuota;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;

/**
 * Gives Flink the parcels of some partitions of each input, and the least of the inputs'
 * watermarks, in nanoseconds.
 */
final class TopicSourceReader implements SourceReader<Parcel, KafkaPartitionSplit> {
  private final SourceSpec spec;
  private final Deliveries deliveries;
  private final ReaderTypes types;
  private final List<InputReader> inputs;

  TopicSourceReader(SourceSpec spec, SourceReaderContext context) {
    this.spec = spec;
    this.deliveries = new Deliveries(spec.inputs().size());
    this.types = new ReaderTypes(context::sendSourceEventToCoordinator);
    this.inputs =
        IntStream.range(0, spec.inputs().size())
            .mapToObj(rank -> new InputReader(spec, rank, context, deliveries, types))
            .toList();
  }

  @Override
  public void start() {
    inputs.forEach(InputReader::start);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Parcel> output) {
    if (isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    FetchThread.Delivery delivery = deliveries.poll();
    if (delivery != null) {
      delivery.parcels().forEach(output::collect);
      inputs.get(delivery.own().rank()).take(delivery);
    }
    long watermark = inputs.stream().mapToLong(InputReader::watermark).min().orElseThrow();
    if (watermark != Watermarks.NONE) {
      boolean drains = watermark == Watermarks.END && spec.goal().drain();
      output.emitWatermark(new Watermark(drains ? Watermarks.FINAL : watermark));
    }
    return delivery == null ? InputStatus.NOTHING_AVAILABLE : InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return isDone() ? new CompletableFuture<>() : deliveries.isAvailable();
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    splits.stream()
        .collect(Collectors.groupingBy(TopicSplit::rankOf))
        .forEach((rank, own) -> inputs.get(rank).addSplits(own));
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof SourceEvents.Decided decided) {
      types.hear(decided);
    } else if (event instanceof SourceEvents.Others others
        && inputs.get(others.rank()).hear(others)) {
      deliveries.wakeTask();
    }
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    return inputs.stream().flatMap(input -> input.snapshot(checkpointId)).toList();
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() {
    types.close();
    inputs.forEach(InputReader::close);
  }

  private boolean isDone() {
    return spec.goal().countsWindows() && WindowQuota.isUsedUp(spec.startId());
  }
}
