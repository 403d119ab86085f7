package dev.tidetable.flink;

import dev.tidetable.internal.chain.ValueRows;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.Set;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/** Gathers events into tables. It holds none past a watermark or a checkpoint, so has no state. */
final class EventBatcher<T> extends AbstractUdfStreamOperator<Timetable, MapFunction<T, ?>>
    implements OneInputStreamOperator<T, Timetable> {
  private static final long serialVersionUID = 1;
  private static final int MOST_ROWS = 4096;
  private static final long FLUSH_MILLIS = 100;

  private final @Nullable MapFunction<T, Instant> time;
  private transient ValueRows rows;
  private transient ColumnBuilder times;

  /** With no {@code time}, it is looked for among the cells. */
  @SuppressWarnings("NullAway.Init") // Flink calls open before all else.
  EventBatcher(MapFunction<T, ?> cells, @Nullable MapFunction<T, Instant> time) {
    super(cells);
    this.time = time;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failure in a timer fails the task.
  public void open() throws Exception {
    super.open();
    if (time != null) {
      FunctionUtils.setFunctionRuntimeContext(time, getRuntimeContext());
      FunctionUtils.openFunction(time, DefaultOpenContext.INSTANCE);
    }
    startTable();
    getProcessingTimeService().scheduleWithFixedDelay(now -> flush(), FLUSH_MILLIS, FLUSH_MILLIS);
  }

  @Override
  public void processElement(StreamRecord<T> event) throws Exception {
    // A source with no timestamps sends the least long.
    if (!event.hasTimestamp() || event.getTimestamp() == Long.MIN_VALUE) {
      throw new TidetableException(
          "the events have no timestamps; call assignTimestampsAndWatermarks before Tables.of");
    }
    Object row = userFunction.map(event.getValue());
    long millis = event.getTimestamp();
    times.add(
        time == null
            ? RowTimes.found(row, millis)
            : RowTimes.given(time.map(event.getValue()), millis));
    rows.add(row);
    if (times.size() == MOST_ROWS) {
      flush();
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    flush();
    super.processWatermark(mark);
  }

  @Override
  public void processWatermarkStatus(WatermarkStatus status) throws Exception {
    flush();
    super.processWatermarkStatus(status);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    flush();
  }

  @Override
  public void finish() throws Exception {
    flush();
    super.finish();
  }

  @Override
  public void close() throws Exception {
    super.close();
    if (time != null) {
      FunctionUtils.closeFunction(time);
    }
  }

  private void flush() {
    if (times.size() > 0) {
      Timetable table = rows.build((TimeColumn) times.build());
      startTable();
      output.collect(new StreamRecord<>(table));
    }
  }

  private void startTable() {
    rows = new ValueRows(Set.of(Timetable.TIMESTAMP));
    times = new ColumnBuilder(ColumnType.TIME, 0);
  }
}
