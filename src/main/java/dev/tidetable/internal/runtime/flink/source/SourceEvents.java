package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.progress.InputProgress;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * What the readers and their enumerator tell each other. Each event is about the input of one rank.
 */
final class SourceEvents {
  private SourceEvents() {}

  /** From a reader: how many partitions it has, and how far they have got. */
  record Own(int rank, int partitions, InputProgress.Report report) implements SourceEvent {}

  /**
   * To a reader: how far the input's other readers have got, and all those of the other inputs.
   *
   * @param complete whether every partition has a reader; until then nobody may give a watermark
   */
  record Others(
      int rank, boolean complete, InputProgress.Report peers, InputProgress.Report otherInputs)
      implements SourceEvent {}

  /** From a reader: its offsets in a checkpoint. */
  record Positions(int rank, long checkpointId, Map<Integer, Long> offsets)
      implements SourceEvent {}
}
