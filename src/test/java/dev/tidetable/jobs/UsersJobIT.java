package dev.tidetable.jobs;

import static dev.tidetable.jobs.Outages.START;
import static dev.tidetable.jobs.Plain.MINUTE;
import static dev.tidetable.jobs.Plain.SECOND;
import static dev.tidetable.jobs.Plain.millis;
import static dev.tidetable.jobs.Plain.multiples;
import static dev.tidetable.jobs.Plain.silences;
import static dev.tidetable.jobs.Plain.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Silence;
import dev.tidetable.builtin.Stats;
import dev.tidetable.builtin.Tee;
import dev.tidetable.builtin.WindowStep;
import dev.tidetable.flink.Tables;
import dev.tidetable.flink.TidetableOperator;
import dev.tidetable.function.Windows;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.LoopbackFlink;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiter;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Overlapping windows, the step {@code window} and {@code silence} in a user's own Flink job. */
@Timeout(180)
class UsersJobIT {
  @RegisterExtension static final MiniClusterExtension FLINK = LoopbackFlink.withSlots(3);

  /** The job's own event. */
  public record Reading(long timestamp, String machine, long x) {}

  private static final Outages OUTAGES = new Outages();
  private static final List<Reading> READINGS = readings();
  private static final Queue<String> RESULTS = new ConcurrentLinkedQueue<>();

  @Test
  void goesOnFromASavepointAtAnotherParallelism(@TempDir Path dir) throws Exception {
    // By then one machine's silence has begun, and another's is still to be told.
    long firstPart = READINGS.stream().filter(r -> r.timestamp < START + 19 * MINUTE).count();
    JobClient first = job(2, Map.of(), _ -> new Stall(firstPart)).executeAsync();
    Await.until(
        () -> RESULTS.contains(line("silent", "stopped", START + 13 * MINUTE, true)), "a silence");
    String savepoint =
        first.stopWithSavepoint(false, dir.toUri().toString(), SavepointFormatType.CANONICAL).get();
    assertThat(RESULTS).noneMatch(line -> line.contains("late"));

    job(3, Map.of("execution.state-recovery.path", savepoint), _ -> new Stall(Long.MAX_VALUE))
        .execute();

    assertThat(RESULTS).containsExactlyInAnyOrderElementsOf(expected());
  }

  private static StreamExecutionEnvironment job(
      int parallelism,
      Map<String, String> settings,
      RateLimiterStrategy<NumberSequenceSplit> pace) {
    var job = StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(settings));
    job.setParallelism(parallelism);
    var source =
        new DataGeneratorSource<>(
            index -> READINGS.get(index.intValue()),
            READINGS.size(),
            pace,
            TypeInformation.of(Reading.class));
    WatermarkStrategy<Reading> inOrder =
        WatermarkStrategy.<Reading>forMonotonousTimestamps()
            .withTimestampAssigner((reading, _) -> reading.timestamp);
    DataStream<Reading> readings =
        job.fromSource(source, inOrder, "readings").setParallelism(1).uid("readings");

    var silences =
        TidetableOperator.of("watch", new Stats("x"))
            .then(new Tee("sums"))
            .then(new WindowStep(Windows.of(Duration.ofMinutes(2))))
            .then(new Stats("sum"))
            .then(new Tee("peaks"))
            .then(new Silence(Duration.ofMinutes(7)))
            .windows(Windows.of(Duration.ofMinutes(1)).step(Duration.ofSeconds(20)))
            .closeAfter(Duration.ZERO)
            .groupBy("machine")
            .applyTo(Tables.of(readings));
    keep(silences.getSideOutput(TidetableOperator.output("sums")), "sum");
    keep(silences.getSideOutput(TidetableOperator.output("peaks")), "max");
    keep(silences.getSideOutput(TidetableOperator.LATE_ROWS), "x");
    keep(silences, "silent");
    return job;
  }

  private static void keep(DataStream<Timetable> tables, String column) {
    Tables.toEvents(
            tables,
            String.class,
            row -> line(column, row.getText("machine"), row.time().toEpochMilli(), row.get(column)))
        .filter(line -> RESULTS.add(line));
  }

  private static List<String> expected() {
    List<String> lines = new ArrayList<>();
    OUTAGES.values.forEach((machine, values) -> {
      NavigableMap<Long, Long> peaks = new TreeMap<>();
      for (long start : multiples(20 * SECOND, START - MINUTE, values.lastKey())) {
        Collection<Long> those = values.subMap(start, start + MINUTE).values();
        if (!those.isEmpty()) {
          long sum = those.stream().mapToLong(x -> x).sum();
          lines.add(line("sum", machine, start, sum));
          peaks.merge(start - start % (2 * MINUTE), sum, Math::max);
        }
      }
      peaks.forEach((start, peak) -> lines.add(line("max", machine, start, peak)));
      silences(
          peaks.navigableKeySet(),
          7 * MINUTE,
          OUTAGES.newest(),
          (time, silent) -> lines.add(line("silent", machine, time, silent)));
    });
    return lines;
  }

  private static String line(String column, String machine, long millis, Object value) {
    return "%s %s %s=%s".formatted(Instant.ofEpochMilli(millis), machine, column, value);
  }

  private static List<Reading> readings() {
    List<Reading> all = new ArrayList<>();
    OUTAGES.values.forEach(
        (machine, values) -> values.forEach((time, x) -> all.add(new Reading(time, machine, x))));
    return all.stream().sorted(Comparator.comparingLong(Reading::timestamp)).toList();
  }

  /** Lets about so many readings through, and then no more. */
  private static final class Stall implements RateLimiter<NumberSequenceSplit> {
    private long left;

    Stall(long readings) {
      left = readings;
    }

    @Override
    public CompletionStage<Void> acquire(int count) {
      left -= count;
      return left < 0 ? new CompletableFuture<>() : CompletableFuture.completedFuture(null);
    }
  }
}
