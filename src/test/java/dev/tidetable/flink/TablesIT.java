package dev.tidetable.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.Samples.START;

import dev.tidetable.builtin.Stats;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.LoopbackFlink;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.SerializableTimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The times of rows that are made of a job's own events. */
@Timeout(120)
class TablesIT {
  @RegisterExtension static final MiniClusterExtension FLINK = LoopbackFlink.withSlots(1);

  /** Microseconds from a minute's end: out of order within each millisecond, on both sides. */
  private static final long[] MICROS = {-1, -1000, -500, 999, 0, 400, 1000};

  private static final List<String> BARS = List.of("3 from -1000 to -1", "4 from 0 to 1000");

  public record Trade(Instant time, long price) {}

  public record Stamped(Instant received, Instant timestamp, long price) {}

  public record Relayed(Instant received, Instant traded, long price) {}

  public record Offer(long millis, Instant expires) {}

  /** The tightest watermarks that leave no event late, one after each. */
  private record Ascending<T>() implements WatermarkGenerator<T> {
    @Override
    public void onEvent(T event, long timestamp, WatermarkOutput output) {
      output.emitWatermark(new Watermark(timestamp - 1));
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  private static <T> DataStream<T> stream(List<T> events, SerializableTimestampAssigner<T> millis) {
    return StreamExecutionEnvironment.getExecutionEnvironment()
        .setParallelism(1)
        .fromData(events)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<T>forGenerator(context -> new Ascending<>())
                .withTimestampAssigner(millis));
  }

  /** Each price is its own microsecond. */
  private static <T> List<T> trades(BiFunction<Instant, Long, T> trade) {
    return LongStream.of(MICROS)
        .mapToObj(micros -> trade.apply(START.plusNanos(1000 * micros), micros))
        .toList();
  }

  /** In the same millisecond, but in the opposite order. */
  private static Instant mirrored(Instant time) {
    return Instant.ofEpochMilli(time.toEpochMilli())
        .plusNanos(999_999 - time.getNano() % 1_000_000);
  }

  private static DataStream<Trade> plainTrades() {
    return stream(trades(Trade::new), (trade, before) -> trade.time().toEpochMilli());
  }

  private static List<String> bars(DataStream<Timetable> trades) throws Exception {
    var bars =
        TidetableOperator.of("bars", new Stats("price"))
            .duration(Duration.ofMinutes(1))
            .applyTo(trades);
    return Tables.toEvents(
            bars,
            String.class,
            row -> row.get("count") + " from " + row.get("first") + " to " + row.get("last"))
        .executeAndCollect(10);
  }

  @Test
  void aRecordsInstantOrdersTheRowsOfOneMillisecond() throws Exception {
    assertThat(bars(Tables.of(plainTrades()))).isEqualTo(BARS);
  }

  @Test
  void theCellNamedTimestampIsTheTime() throws Exception {
    var stamped =
        stream(
            trades((time, price) -> new Stamped(mirrored(time), time, price)),
            (trade, before) -> trade.timestamp().toEpochMilli());
    assertThat(bars(Tables.of(stamped))).isEqualTo(BARS);
    assertThat(
            bars(
                Tables.of(
                    plainTrades(), it -> Map.of("timestamp", it.time(), "price", it.price()))))
        .isEqualTo(BARS);
  }

  @Test
  void ofTwoInstantsOneHasToBeNamed() throws Exception {
    var relayed =
        stream(
            trades((time, price) -> new Relayed(mirrored(time), time, price)),
            (trade, before) -> trade.traded().toEpochMilli());
    assertThatThrownBy(() -> Tables.of(relayed))
        .hasMessageContainingAll("received, traded", "Tables.timed(events, Relayed::");
    assertThat(bars(Tables.timed(relayed, Relayed::traded))).isEqualTo(BARS);
  }

  @Test
  void aCellThatIsNullForAWholeWindowIsMissing() throws Exception {
    var tables =
        Tables.of(
            plainTrades(),
            trade -> {
              Map<String, Object> cells = new HashMap<>();
              cells.put("timestamp", trade.time());
              cells.put("price", trade.price() < 0 ? null : trade.price());
              cells.put("venue", trade.price() == 400 ? "oslo" : null);
              return cells;
            });
    assertThat(bars(tables)).containsExactly("0 from null to null", "4 from 0 to 1000");
  }

  /** Gives null unless Flink has opened it. */
  private abstract static class Opened<A, B> extends RichMapFunction<A, B> {
    private static final long serialVersionUID = 1;
    private boolean open;

    abstract B of(A value);

    @Override
    public void open(OpenContext context) {
      open = getRuntimeContext() != null;
    }

    @Override
    public B map(A value) {
      return open ? of(value) : null;
    }
  }

  private static DataStream<String> throughRichFunctions() {
    var tables =
        Tables.timed(
            plainTrades(),
            new Opened<>() {
              @Override
              Instant of(Trade trade) {
                return trade.time();
              }
            },
            new Opened<>() {
              @Override
              Map<String, ?> of(Trade trade) {
                return Map.of("price", trade.price());
              }
            });
    return Tables.toEvents(
        tables,
        String.class,
        new Opened<>() {
          @Override
          String of(Row row) {
            return row.toString();
          }
        });
  }

  @Test
  void richFunctionsAreOpened() throws Exception {
    assertThat(throughRichFunctions().executeAndCollect(10))
        .isEqualTo(trades((time, price) -> time + " {price=" + price + "}"));
  }

  @Test
  void anInstantThatTheWatermarksDoNotFollowIsNeverTheTime() throws Exception {
    List<Offer> offers = List.of(new Offer(-5, START));
    var tables = Tables.of(stream(offers, (offer, before) -> offer.millis()));
    assertThat(Tables.toEvents(tables, String.class, Object::toString).executeAndCollect(2))
        .containsExactly("1969-12-31T23:59:59.995Z {millis=-5, expires=2024-01-01T00:00:00Z}");
    var named =
        Tables.timed(
            stream(offers, (offer, before) -> offer.millis()), Offer::expires, offer -> Map.of());
    assertThatThrownBy(() -> named.executeAndCollect(1))
        .hasStackTraceContaining("have the timestamp assigner give");
  }
}
