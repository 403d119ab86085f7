package dev.tidetable.internal.flink.source;

import dev.tidetable.internal.window.InputProgress;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the readers and their enumerator tell each other. */
final class SourceEvents {
  private SourceEvents() {}

  /** From a reader: which partitions it has, and how far they have got. */
  record Own(Set<Integer> partitions, InputProgress.Report report) implements SourceEvent {}

  /**
   * To a reader: how far all the others have got.
   *
   * @param complete whether every partition has a reader; until then nobody may give a watermark
   */
  record Others(InputProgress.Report report, boolean complete) implements SourceEvent {}

  /** From a reader: its offsets in a checkpoint. */
  record Positions(long checkpointId, Map<Integer, Long> offsets) implements SourceEvent {}
}
