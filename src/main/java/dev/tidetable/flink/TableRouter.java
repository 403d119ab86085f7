package dev.tidetable.flink;

import dev.tidetable.internal.engine.GroupedBatch;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.runtime.flink.data.ControlRouter;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.table.Timetable;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Makes one parcel for each key group, so that a job may rescale and take unaligned checkpoints.
 */
final class TableRouter extends AbstractStreamOperator<Parcel>
    implements OneInputStreamOperator<Timetable, Parcel> {
  private static final long serialVersionUID = 1;

  private final String[] groupBy;
  private final int keyGroups;
  private long newest = Watermarks.NONE;

  TableRouter(List<String> groupBy, int keyGroups) {
    this.groupBy = groupBy.toArray(new String[0]);
    this.keyGroups = keyGroups;
  }

  @Override
  public void processElement(StreamRecord<Timetable> element) {
    Timetable table = element.getValue();
    if (table.isEmpty()) {
      return;
    }
    long[] places = new long[table.rowCount()];
    Arrays.fill(places, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask());
    for (int row = 0; row < places.length; row++) {
      newest = Math.max(newest, table.times().nanos(row));
    }
    for (GroupedBatch part :
        GroupedBatch.split(
            new Batch(table, places),
            List.of(groupBy),
            keyGroups,
            Parcel.lanes(keyGroups, keyGroups))) {
      output.collect(new StreamRecord<>(Parcel.of(part)));
    }
  }

  /** Stream time ends at the newest row of all, which a subtask with other groups has not seen. */
  @Override
  public void processWatermark(Watermark mark) throws Exception {
    if (mark.getTimestamp() == Watermarks.FINAL) {
      new ControlRouter(keyGroups, Parcel.lanes(keyGroups, keyGroups))
          .route(List.of(new Control.ReadUpTo(newest)))
          .forEach(parcel -> output.collect(new StreamRecord<>(parcel)));
    }
    super.processWatermark(mark);
  }
}
