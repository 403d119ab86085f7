package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.progress.InputProgress;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the readers and their enumerator tell each other. */
final class SourceEvents {
  private SourceEvents() {}

  // Flink sends events by Java serialization, whose cost is per class. So the frequent two are
  // flat.

  /** From a reader: how many partitions it has, and how far they have got. */
  record Own(
      int partitions,
      long watermark,
      long pace,
      long newest,
      long newestOfBacklog,
      long hiddenAfter)
      implements SourceEvent {
    Own(int partitions, InputProgress.Report report) {
      this(
          partitions,
          report.watermark(),
          report.pace(),
          report.newest(),
          report.newestOfBacklog(),
          report.hiddenAfter());
    }

    InputProgress.Report report() {
      return new InputProgress.Report(watermark, pace, newest, newestOfBacklog, hiddenAfter);
    }
  }

  /**
   * To a reader: how far all the others have got.
   *
   * @param complete whether every partition has a reader; until then nobody may give a watermark
   */
  record Others(
      boolean complete,
      long watermark,
      long pace,
      long newest,
      long newestOfBacklog,
      long hiddenAfter)
      implements SourceEvent {
    Others(boolean complete, InputProgress.Report report) {
      this(
          complete,
          report.watermark(),
          report.pace(),
          report.newest(),
          report.newestOfBacklog(),
          report.hiddenAfter());
    }

    InputProgress.Report report() {
      return new InputProgress.Report(watermark, pace, newest, newestOfBacklog, hiddenAfter);
    }
  }

  /** From a reader: its offsets in a checkpoint. */
  record Positions(long checkpointId, Map<Integer, Long> offsets) implements SourceEvent {}
}
