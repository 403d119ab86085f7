package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.BrokerProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In full: {@code mvn test -Dtest=BackfillIT -Devents=100000000}. */
@Tag("slow")
class BackfillIT {
  private static final int EVENTS = Integer.getInteger("events", 5_000_000);
  private static final int KEYS = 1000;
  private static final long FIRST_MILLIS = 1_700_000_000_000L;
  private static final int SINK_BYTES_PER_SECOND = 3_000_000;
  private static final Pattern COLLECTION = Pattern.compile("(\\d+)M->(\\d+)M");

  @TempDir Path dir;

  @Test
  void skewedPartitionsAndASlowSinkFitOneGigabyte() throws Exception {
    try (BrokerProcess broker =
        BrokerProcess.start(
            dir.resolve("broker"), Map.of(), List.of("-Xmx1g", "-XX:+UseParallelGC"))) {
      load(broker);
      throttleProducers(broker);

      Path collections = dir.resolve("gc.log");
      Instant begin = Instant.now();
      Processes.cli(
              "run",
              "cumsum",
              "column=R",
              "--group-by=key",
              "--rows=100",
              "--until=end",
              "--parallelism=2",
              "--in",
              broker.uri("in"),
              "--out",
              broker.uri("out"))
          .in(dir)
          .onlyJvmOptions(List.of("-Xmx1g", "-XX:+UseParallelGC", "-Xlog:gc:file=" + collections))
          .run(Duration.ofHours(1))
          .succeeded();
      long seconds = Duration.between(begin, Instant.now()).toSeconds();
      long written = outputBytes();
      List<MatchResult> heap = COLLECTION.matcher(Files.readString(collections)).results().toList();
      System.out.printf(
          "%,d events in %d s; %d MB written at a quota of %d MB/s; peak heap %d MB, and %d MB"
              + " after a collection%n",
          EVENTS,
          seconds,
          written / 1_000_000,
          SINK_BYTES_PER_SECOND / 1_000_000,
          peak(heap, 1),
          peak(heap, 2));
      check(broker);
    }
  }

  private long outputBytes() throws IOException {
    try (Stream<Path> files = Files.walk(dir.resolve("broker"))) {
      return files
          .filter(file -> file.toString().matches(".*/out-\\d/\\d+\\.log"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }

  private static int peak(List<MatchResult> heap, int group) {
    return heap.stream().mapToInt(size -> Integer.parseInt(size.group(group))).max().orElseThrow();
  }

  /** The partitions have 80%, 15%, 4.9% and 0.1% of the events, over the same span of time. */
  private static int partitionOf(int key) {
    if (key < 950) {
      return key < 800 ? 0 : 1;
    }
    return key < 999 ? 2 : 3;
  }

  private static void load(KafkaFixture kafka) {
    kafka.createTopic("in", 4, Map.of());
    try (var producer =
        kafka.producer(Map.of("compression.type", "lz4", "batch.size", 262_144, "linger.ms", 50))) {
      IntStream.range(0, EVENTS)
          .mapToObj(i ->
              KafkaFixture.event(
                  "in",
                  partitionOf(i % KEYS),
                  FIRST_MILLIS + i,
                  "k" + i % KEYS,
                  "{\"R\":" + i % 997 + "}"))
          .forEach(producer::send);
    }
  }

  private static void throttleProducers(KafkaFixture kafka) throws Exception {
    var everyone = new ClientQuotaEntity(Map.of(ClientQuotaEntity.USER, "ANONYMOUS"));
    var rate = new ClientQuotaAlteration.Op("producer_byte_rate", (double) SINK_BYTES_PER_SECOND);
    kafka
        .admin()
        .alterClientQuotas(List.of(new ClientQuotaAlteration(everyone, List.of(rate))))
        .all()
        .get();
  }

  /** Each key's results must be its own events', one by one. */
  private static void check(KafkaFixture kafka) {
    int[] next = IntStream.range(0, KEYS).toArray();
    long[] sums = new long[KEYS];
    long count =
        kafka.scanCommitted(
            "out",
            result -> {
              int key = Integer.parseInt(KafkaFixture.text(result.key()).substring(1));
              sums[key] += next[key] % 997;
              if (result.timestamp() != FIRST_MILLIS + next[key]
                  || !KafkaFixture.text(result.value()).equals("{\"sum\":" + sums[key] + "}")) {
                throw new AssertionError(
                    "a wrong result in place of event " + next[key] + ": " + result);
              }
              next[key] += KEYS;
            });
    assertThat(count).isEqualTo(EVENTS);
  }
}
