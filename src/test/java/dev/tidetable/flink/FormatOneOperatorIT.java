package dev.tidetable.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Stats;
import dev.tidetable.testing.LoopbackFlink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Resumes a user's own job from a canonical savepoint in format 1.
 *
 * <p>Release 0.1.0 made it, with this operator at parallelism 2. A source with no state gave the
 * first 30 readings and a watermark at the 28th, so each site's third minute was open.
 */
@Timeout(120)
class FormatOneOperatorIT {
  @RegisterExtension static final MiniClusterExtension FLINK = LoopbackFlink.withSlots(3);

  private static final Path SAVEPOINT = Path.of("src", "test", "resources", "format-1-operator");
  private static final long FIRST_MILLIS = 1_700_000_040_000L;
  private static final int PER_MINUTE = 12;

  /** The job's own event. */
  public record Reading(long timestamp, String site, long x) {
    static Reading of(int i) {
      return new Reading(FIRST_MILLIS + 5000L * i, "s" + i % 3, i);
    }
  }

  @Test
  void goesOnWithItsOpenWindowsAtAnotherParallelism() throws Exception {
    var settings = Map.of("execution.state-recovery.path", SAVEPOINT.toUri().toString());
    var job =
        StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(settings))
            .setParallelism(3);
    // The first of these is late, which only the savepoint can tell.
    var readings =
        job.fromData(
                IntStream.concat(IntStream.of(23), IntStream.range(30, 48))
                    .mapToObj(Reading::of)
                    .toList())
            .uid("later readings")
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Reading>noWatermarks()
                    .withTimestampAssigner((reading, before) -> reading.timestamp()));
    var minutes =
        TidetableOperator.of("totals", new Cumsum("x"))
            .then(new Stats("sum"))
            .groupBy("site")
            .duration(Duration.ofMinutes(1))
            .applyTo(Tables.of(readings));
    List<String> results =
        Tables.toEvents(
                minutes,
                String.class,
                row ->
                    row.time().toEpochMilli()
                        + " "
                        + row.get("site")
                        + " "
                        + row.get("count")
                        + " "
                        + row.get("max"))
            .executeAndCollect(100);

    List<String> expected = new ArrayList<>();
    for (int minute = 2; minute < 4; minute++) {
      int end = PER_MINUTE * (minute + 1);
      for (int site = 0; site < 3; site++) {
        int total = IntStream.iterate(site, i -> i < end, i -> i + 3).sum();
        expected.add((FIRST_MILLIS + 60_000L * minute) + " s" + site + " 4 " + total);
      }
    }
    assertThat(results).containsExactlyInAnyOrderElementsOf(expected);
  }
}
