package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.internal.spi.RunTypes.Decision;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the readers and their enumerator tell each other. A rank names an input. */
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

  /** From a reader: its call of {@link RunTypes#settle} with this number, from 1. */
  record Proposed(long number, int known, List<Decision> decisions) implements SourceEvent {}

  /**
   * To a reader: the decisions on types that it has not been sent yet.
   *
   * @param answered the number of the call that this answers
   */
  record Decided(List<Decision> decisions, long answered) implements SourceEvent {
    static final long UNASKED = 0;
  }
}
