package dev.tidetable.flink;

import dev.tidetable.internal.runtime.flink.data.CodecType;
import dev.tidetable.internal.runtime.flink.data.Codecs;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.Map;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Turns a stream of your own objects into tables for {@link TidetableOperator}, and back. */
public final class Tables {
  /** The type of a stream of tables, for {@code map} and the like. It needs no Kryo. */
  public static final TypeInformation<Timetable> TYPE = new CodecType<>(Codecs.TABLE);

  private Tables() {}

  /**
   * A row for each record, with a column for each component but one named {@code timestamp}.
   *
   * <p>A row's time is its event's timestamp in Flink, to the nanosecond if the record has an
   * Instant in that millisecond. Of several Instants it takes the one named {@code timestamp}; if
   * there is none, use {@link #timed(DataStream, MapFunction)}.
   */
  public static <T extends Record> SingleOutputStreamOperator<Timetable> of(DataStream<T> events) {
    // A record that leaves doubt is refused before the job starts.
    RowTimes.timeCell(events.getType().getTypeClass());
    return batched(events, event -> event, null);
  }

  /**
   * A row for each event, with the cells that {@code cells} names. Its time is the event's
   * timestamp in Flink, to the nanosecond if the cell {@code timestamp} is an Instant.
   */
  public static <T> SingleOutputStreamOperator<Timetable> of(
      DataStream<T> events, MapFunction<T, Map<String, ?>> cells) {
    return batched(events, cells, null);
  }

  /**
   * A row for each record, at the time that {@code time} gives. The event's timestamp in Flink must
   * be that time's {@link Instant#toEpochMilli}, so that the watermarks hold for the rows.
   */
  public static <T extends Record> SingleOutputStreamOperator<Timetable> timed(
      DataStream<T> events, MapFunction<T, Instant> time) {
    return batched(events, event -> event, time);
  }

  /** As {@link #timed(DataStream, MapFunction)}, with the cells that {@code cells} names. */
  public static <T> SingleOutputStreamOperator<Timetable> timed(
      DataStream<T> events, MapFunction<T, Instant> time, MapFunction<T, Map<String, ?>> cells) {
    return batched(events, cells, time);
  }

  /** An event for each row, with that row's time as its timestamp. */
  public static <T> SingleOutputStreamOperator<T> toEvents(
      DataStream<Timetable> tables, Class<T> type, MapFunction<Row, T> event) {
    return tables
        .transform("tables to events", TypeInformation.of(type), new Splitter<>(event))
        .setParallelism(tables.getParallelism());
  }

  private static <T> SingleOutputStreamOperator<Timetable> batched(
      DataStream<T> events, MapFunction<T, ?> cells, @Nullable MapFunction<T, Instant> time) {
    return events
        .transform("events to tables", TYPE, new EventBatcher<>(cells, time))
        .setParallelism(events.getParallelism());
  }

  private static final class Splitter<T> extends AbstractUdfStreamOperator<T, MapFunction<Row, T>>
      implements OneInputStreamOperator<Timetable, T> {
    private static final long serialVersionUID = 1;

    Splitter(MapFunction<Row, T> event) {
      super(event);
    }

    @Override
    public void processElement(StreamRecord<Timetable> table) throws Exception {
      for (Row row : table.getValue()) {
        output.collect(new StreamRecord<>(userFunction.map(row), row.time().toEpochMilli()));
      }
    }
  }
}
