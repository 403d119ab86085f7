package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.BrokerAddress;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.resume.FenceWatch;
import dev.tidetable.internal.resume.RunLock;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.jspecify.annotations.Nullable;

/**
 * The connector's enumerator, which also passes each reader's progress on to the others. As the one
 * part of the job that exists once, it holds the run's lock.
 */
final class TopicEnumerator implements SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> {
  private final SourceSpec spec;
  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private final SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka;
  private final Map<Integer, SourceEvents.Own> heard = new HashMap<>();
  private final Map<Integer, SourceEvents.Others> told = new HashMap<>();
  private final NavigableMap<Long, Map<Integer, Long>> positions = new TreeMap<>();
  private @Nullable RunLock lock;
  private @Nullable FenceWatch watch;

  TopicEnumerator(
      SourceSpec spec,
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka) {
    this.spec = spec;
    this.context = context;
    this.kafka = kafka;
  }

  @Override
  public void start() {
    // The connector makes its client here, at every restart of the whole job.
    BrokerAddress.awaitName(spec.topic().bootstrap());
    lock = new RunLock(spec.claim(), this::end);
    watch = new FenceWatch(spec.claim().owner(), lock::refuse);
    kafka.start();
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (event instanceof SourceEvents.Positions stored) {
      positions
          .computeIfAbsent(stored.checkpointId(), id -> new HashMap<>())
          .putAll(stored.offsets());
    } else if (event instanceof SourceEvents.Own own) {
      heard.put(reader, own);
      tellReaders();
    }
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    kafka.handleSplitRequest(reader, host);
  }

  @Override
  public void addSplitsBack(List<KafkaPartitionSplit> splits, int reader) {
    heard.remove(reader);
    told.remove(reader);
    kafka.addSplitsBack(splits, reader);
  }

  @Override
  public void addReader(int reader) {
    kafka.addReader(reader);
  }

  @Override
  public KafkaSourceEnumState snapshotState(long checkpointId) throws Exception {
    // No checkpoint means no commit, so a copy without the lock writes nothing that readers see.
    Objects.requireNonNull(lock).await();
    return kafka.snapshotState(checkpointId);
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    kafka.notifyCheckpointComplete(checkpointId);
    Objects.requireNonNull(lock).publish(positions.getOrDefault(checkpointId, Map.of()));
    positions.headMap(checkpointId, true).clear();
  }

  @Override
  public void close() throws IOException {
    if (watch != null) {
      watch.close();
    }
    if (lock != null) {
      lock.close();
    }
    kafka.close();
  }

  private void end(TidetableException refusal) {
    context.runInCoordinatorThread(() -> {
      throw Failures.inTask(refusal);
    });
  }

  private void tellReaders() {
    long covered = heard.values().stream().mapToLong(SourceEvents.Own::partitions).sum();
    boolean complete = covered >= Math.max(spec.partitions(), knownPartitions());
    for (int reader : heard.keySet()) {
      InputProgress.Report others =
          complete ? InputProgress.Report.NOBODY : InputProgress.Report.UNHEARD;
      for (Map.Entry<Integer, SourceEvents.Own> other : heard.entrySet()) {
        others = other.getKey() == reader ? others : others.and(other.getValue().report());
      }
      SourceEvents.Others news = new SourceEvents.Others(complete, others);
      if (context.registeredReaders().containsKey(reader) && !news.equals(told.put(reader, news))) {
        context.sendEventToSourceReader(reader, news);
      }
    }
  }

  private int knownPartitions() {
    try {
      // The connector's snapshot only copies its list of splits, and nothing else shows that list.
      return kafka.snapshotState(0).splits().size();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
