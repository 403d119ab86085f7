package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.progress.InputProgress;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;

/** The connector's enumerator of one input, and what that input's readers have said. */
final class InputEnumerator {
  final SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka;

  private final int partitionsAtStart;
  private final Map<Integer, SourceEvents.Own> heard = new HashMap<>();
  private final Map<Integer, SourceEvents.Others> told = new HashMap<>();
  private final NavigableMap<Long, Map<Integer, Long>> positions = new TreeMap<>();

  InputEnumerator(
      SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka, int partitionsAtStart) {
    this.kafka = kafka;
    this.partitionsAtStart = partitionsAtStart;
  }

  void hear(int reader, SourceEvents.Own own) {
    heard.put(reader, own);
  }

  void hear(SourceEvents.Positions stored) {
    positions
        .computeIfAbsent(stored.checkpointId(), id -> new HashMap<>())
        .putAll(stored.offsets());
  }

  void forget(int reader) {
    heard.remove(reader);
    told.remove(reader);
  }

  Set<Integer> readers() {
    return heard.keySet();
  }

  /** The offsets in a checkpoint that is complete. */
  Map<Integer, Long> takePositions(long checkpointId) {
    Map<Integer, Long> offsets = positions.getOrDefault(checkpointId, Map.of());
    positions.headMap(checkpointId, true).clear();
    return offsets;
  }

  /** Whether every partition has a reader that has spoken. */
  boolean isComplete() {
    return heard.values().stream().mapToLong(SourceEvents.Own::partitions).sum()
        >= Math.max(partitionsAtStart, knownPartitions());
  }

  /** What some readers say together. */
  InputProgress.Report report(IntPredicate readers, boolean complete) {
    return heard.entrySet().stream()
        .filter(reader -> readers.test(reader.getKey()))
        .map(reader -> reader.getValue().report())
        .reduce(
            complete ? InputProgress.Report.NOBODY : InputProgress.Report.UNHEARD,
            InputProgress.Report::and);
  }

  /** Whether the reader has yet to be told this, which it then is taken to be. */
  boolean isNews(int reader, SourceEvents.Others news) {
    return !news.equals(told.put(reader, news));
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
