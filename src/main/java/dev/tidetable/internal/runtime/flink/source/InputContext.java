package dev.tidetable.internal.runtime.flink.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;

/**
 * Flink's context as the connector's enumerator of one input sees it: its splits get that input's
 * rank.
 */
record InputContext(int rank, SplitEnumeratorContext<KafkaPartitionSplit> flink)
    implements SplitEnumeratorContext<KafkaPartitionSplit> {
  @Override
  public void assignSplits(SplitsAssignment<KafkaPartitionSplit> found) {
    Map<Integer, List<KafkaPartitionSplit>> ranked = new HashMap<>();
    found
        .assignment()
        .forEach((reader, splits) ->
            ranked.put(
                reader,
                splits.stream()
                    .map(split -> TopicSplit.of(rank, split))
                    .collect(Collectors.toCollection(ArrayList::new))));
    flink.assignSplits(new SplitsAssignment<>(ranked));
  }

  @Override
  public SplitEnumeratorMetricGroup metricGroup() {
    return flink.metricGroup();
  }

  @Override
  public void sendEventToSourceReader(int reader, SourceEvent event) {
    flink.sendEventToSourceReader(reader, event);
  }

  @Override
  public int currentParallelism() {
    return flink.currentParallelism();
  }

  @Override
  public Map<Integer, ReaderInfo> registeredReaders() {
    return flink.registeredReaders();
  }

  @Override
  public void signalNoMoreSplits(int reader) {
    flink.signalNoMoreSplits(reader);
  }

  @Override
  public <T> void callAsync(Callable<T> call, BiConsumer<T, Throwable> handler) {
    flink.callAsync(call, handler);
  }

  @Override
  public <T> void callAsync(
      Callable<T> call, BiConsumer<T, Throwable> handler, long delay, long period) {
    flink.callAsync(call, handler, delay, period);
  }

  @Override
  public void runInCoordinatorThread(Runnable work) {
    flink.runInCoordinatorThread(work);
  }
}
