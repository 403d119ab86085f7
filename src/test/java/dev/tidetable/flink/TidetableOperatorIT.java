package dev.tidetable.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.Samples.START;
import static org.example.Samples.numbered;
import static org.example.Samples.sumsByKey;

import dev.tidetable.builtin.Stats;
import dev.tidetable.function.Windows;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.Await;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.Collector;
import org.example.RunningSum;
import org.example.Triage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The operator in a job that is not Tidetable's. */
@Timeout(120)
class TidetableOperatorIT {
  @RegisterExtension
  static final MiniClusterExtension FLINK =
      new MiniClusterExtension(
          new MiniClusterResourceConfiguration.Builder()
              .setNumberSlotsPerTaskManager(3)
              .setConfiguration(
                  Configuration.fromMap(
                      Map.of(
                          "rest.bind-address", "127.0.0.1",
                          "rest.address", "127.0.0.1",
                          "jobmanager.bind-host", "127.0.0.1",
                          "taskmanager.bind-host", "127.0.0.1")))
              .build());

  private static final Queue<Sum> SUMS = new ConcurrentLinkedQueue<>();

  /** The job's own event. */
  public record Reading(long timestamp, String key, long x) {
    static Reading of(long second) {
      return new Reading(START.plusSeconds(second).toEpochMilli(), "k" + second % 3, second);
    }
  }

  /** The job's own result. */
  public record Sum(long millis, String key, long sum) {
    static Sum of(Row row) {
      return new Sum(row.time().toEpochMilli(), row.getText("key"), row.getLong("sum"));
    }
  }

  /** A watermark after every event, so that what is late does not depend on timing. */
  private record Behind(long millis) implements WatermarkGenerator<Reading> {
    @Override
    public void onEvent(Reading event, long timestamp, WatermarkOutput output) {
      output.emitWatermark(new Watermark(timestamp - millis));
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  private static WatermarkStrategy<Reading> secondsBehind(long seconds) {
    return WatermarkStrategy.<Reading>forGenerator(context -> new Behind(1000 * seconds))
        .withTimestampAssigner((reading, before) -> reading.timestamp());
  }

  private static StreamExecutionEnvironment job(int parallelism, Map<String, String> settings) {
    Configuration all = Configuration.fromMap(settings);
    all.setString("pipeline.generic-types", "false");
    return StreamExecutionEnvironment.getExecutionEnvironment(all).setParallelism(parallelism);
  }

  private static DataStream<Reading> readings(StreamExecutionEnvironment job, long... seconds) {
    return job.fromData(Arrays.stream(seconds).mapToObj(Reading::of).toList())
        .assignTimestampsAndWatermarks(secondsBehind(0));
  }

  private static TidetableOperator sums() {
    return TidetableOperator.of("sums", new RunningSum("x")).rows(7).groupBy("key");
  }

  @Test
  void atTheEndEachGroupsEmptyWindowsReachTheNewestRowOfAll() throws Exception {
    StreamExecutionEnvironment job = job(3, Map.of());
    List<Reading> readings = new ArrayList<>(List.of(Reading.of(59)));
    IntStream.range(0, 9)
        .forEach(key -> readings.add(new Reading(START.toEpochMilli(), "early" + key, 1)));
    DataStream<Reading> unmarked =
        job.fromData(readings)
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Reading>noWatermarks()
                    .withTimestampAssigner((reading, before) -> reading.timestamp()));
    DataStream<Timetable> windows =
        TidetableOperator.of("stats", new Stats("x"))
            .groupBy("key")
            .windows(Windows.of(Duration.ofSeconds(10)).keepingEmpty())
            .applyTo(Tables.of(unmarked));

    assertThat(
            Tables.toEvents(windows, Long.class, row -> row.getLong("count"))
                .executeAndCollect(100))
        .hasSize(9 * 6 + 1);
  }

  @Test
  void ordersRowsByTheJobsWatermarksAndRescalesFromASavepoint(@TempDir Path dir) throws Exception {
    JobClient first = summing(job(1, Map.of()), 200).executeAsync();
    Await.until(() -> SUMS.size() >= 42, "the first sums");
    String savepoint =
        first.stopWithSavepoint(false, dir.toUri().toString(), SavepointFormatType.CANONICAL).get();
    assertThat(SUMS).hasSizeLessThan(6000);
    summing(job(3, Map.of("execution.state-recovery.path", savepoint)), 1e6).execute();

    List<Sum> expected = new ArrayList<>();
    sumsByKey(numbered(0, 6000)).forEach(row -> expected.add(Sum.of(row)));
    assertThat(SUMS.stream().sorted(Comparator.comparing(Sum::millis)).toList())
        .isEqualTo(expected);
  }

  /** Each eight readings come backwards. */
  private static StreamExecutionEnvironment summing(StreamExecutionEnvironment job, double rate) {
    var source =
        new DataGeneratorSource<>(
            index -> Reading.of(index ^ 7),
            6000,
            RateLimiterStrategy.perSecond(rate),
            TypeInformation.of(Reading.class));
    DataStream<Reading> readings =
        job.fromSource(source, secondsBehind(8), "readings").setParallelism(1).uid("readings");
    Tables.toEvents(sums().applyTo(Tables.of(readings)), Sum.class, Sum::of)
        .process(new Keep())
        .uid("keep");
    return job;
  }

  private static final class Keep extends ProcessFunction<Sum, Sum> {
    @Override
    public void processElement(Sum sum, Context context, Collector<Sum> out) {
      SUMS.add(new Sum(context.timestamp(), sum.key(), sum.sum()));
    }
  }

  @Test
  void aRowWhoseTimeWindowHasClosedGoesToTheSideOutput() throws Exception {
    DataStream<Timetable> tables =
        Tables.of(readings(job(1, Map.of()), 1, 2, 61, 3, 62), each -> Map.of("x", each.x()));
    var sums =
        TidetableOperator.of("sums", new RunningSum("x"))
            .duration(Duration.ofMinutes(1))
            .applyTo(tables);
    DataStream<String> late =
        Tables.toEvents(
            sums.getSideOutput(TidetableOperator.LATE_ROWS),
            String.class,
            row -> "late " + row.get("x"));
    assertThat(
            Tables.toEvents(sums, String.class, row -> "sum " + row.get("sum"))
                .union(late)
                .executeAndCollect(10))
        .containsExactlyInAnyOrder("sum 1", "sum 3", "sum 64", "sum 126", "late 3");
  }

  @Test
  void whatAFunctionWritesOrRejectsGoesToSideOutputs() throws Exception {
    DataStream<Timetable> tables = Tables.of(readings(job(1, Map.of()), 1, 3, 5));
    var low = TidetableOperator.of("triage", new Triage()).applyTo(tables);
    DataStream<Timetable> high = low.getSideOutput(TidetableOperator.output("high"));
    DataStream<Timetable> rejected = low.getSideOutput(TidetableOperator.REJECTED_ROWS);
    assertThat(
            Tables.toEvents(low, String.class, row -> "low " + row.get("x"))
                .union(Tables.toEvents(high, String.class, row -> "high " + row.get("x")))
                .union(
                    Tables.toEvents(
                        rejected, String.class, row -> row.get("x") + ": " + row.get("reason")))
                .executeAndCollect(10))
        .containsExactlyInAnyOrder("low 1", "high 5", "3: x is 3");
  }

  @Test
  void theWatermarkNeverPassesAResultThatIsToCome() throws Exception {
    var source =
        new DataGeneratorSource<>(
            Reading::of,
            600,
            RateLimiterStrategy.perSecond(300),
            TypeInformation.of(Reading.class));
    DataStream<Timetable> minutes =
        TidetableOperator.of("minutes", new Stats("x"))
            .groupBy("key")
            .duration(Duration.ofMinutes(1))
            .applyTo(Tables.of(job(1, Map.of()).fromSource(source, secondsBehind(0), "readings")));

    List<Long> leads = minutes.process(new LeadOverWatermark()).executeAndCollect(100);

    assertThat(leads).hasSize(30).allMatch(lead -> lead > 0);
    assertThat(leads).as("once the watermark moves").anyMatch(lead -> lead < 600_000);
  }

  private static final class LeadOverWatermark extends ProcessFunction<Timetable, Long> {
    @Override
    public void processElement(Timetable result, Context context, Collector<Long> out) {
      out.collect(context.timestamp() - Math.max(0, context.timerService().currentWatermark()));
    }
  }

  @Test
  void changesNoSettingOfTheJob() {
    StreamExecutionEnvironment job = job(2, Map.of());
    DataStream<Reading> readings = readings(job, 1);
    List<Object> before = settingsOf(job);
    assertThat(sums().parallelism(3).applyTo(Tables.of(readings)).getParallelism()).isEqualTo(3);
    assertThat(settingsOf(job)).isEqualTo(before);
  }

  private static List<Object> settingsOf(StreamExecutionEnvironment job) {
    return List.of(
        job.getConfiguration().toMap(),
        job.getConfig().toConfiguration().toMap(),
        job.getCheckpointConfig().toConfiguration().toMap());
  }

  @Test
  void refusesBatchExecutionAndEventsWithNoTimestamps() {
    StreamExecutionEnvironment batch = job(1, Map.of()).setRuntimeMode(RuntimeExecutionMode.BATCH);
    assertThatThrownBy(() -> sums().applyTo(Tables.of(readings(batch, 1))))
        .hasMessageContaining("STREAMING");
    assertThatThrownBy(
            () -> Tables.of(job(1, Map.of()).fromData(Reading.of(1))).executeAndCollect(1))
        .hasStackTraceContaining("call assignTimestampsAndWatermarks");
  }
}
