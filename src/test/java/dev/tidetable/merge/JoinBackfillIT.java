package dev.tidetable.merge;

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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In full: {@code mvn test -Dtest=JoinBackfillIT -Devents=60000000}. */
@Tag("slow")
class JoinBackfillIT {
  private static final int TRADES = Integer.getInteger("events", 6_000_000) / 2;
  private static final int SYMBOLS = 1000;
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  /** Over the same number of events, quotes get so many times further in time than trades. */
  private static final int QUOTE_STEP = 5;

  @TempDir Path dir;

  @Test
  void anInputThatIsFarAheadWaitsInKafka() throws IOException {
    try (BrokerProcess broker =
        BrokerProcess.start(
            dir.resolve("broker"), Map.of(), List.of("-Xmx1g", "-XX:+UseParallelGC"))) {
      load(broker, "trades", 4, 1, "qty");
      load(broker, "quotes", 3, QUOTE_STEP, "bid");
      Path collections = dir.resolve("gc.log");
      Instant begin = Instant.now();
      Processes.cli(
              "run",
              "asof",
              "with=quotes",
              "--group-by=key",
              "--until=end",
              "--drain",
              "--parallelism=2",
              "--in",
              broker.uri("trades"),
              "--in",
              broker.uri("quotes"),
              "--out",
              broker.uri("out"))
          .in(dir)
          .onlyJvmOptions(
              List.of(
                  "-Xmx" + System.getProperty("heap", "256m"),
                  "-XX:+UseParallelGC",
                  "-Xlog:gc:file=" + collections))
          .run(Duration.ofHours(1))
          .succeeded();
      System.out.printf(
          "%,d events in %d s; at most %d MB of heap after a collection%n",
          2 * TRADES,
          Duration.between(begin, Instant.now()).toSeconds(),
          Pattern.compile("M->(\\d+)M")
              .matcher(Files.readString(collections))
              .results()
              .mapToInt(size -> Integer.parseInt(size.group(1)))
              .max()
              .orElseThrow());
      check(broker);
    }
  }

  private static void load(
      KafkaFixture kafka, String topic, int partitions, int step, String field) {
    kafka.createTopic(topic, partitions, Map.of());
    try (var producer =
        kafka.producer(Map.of("compression.type", "lz4", "batch.size", 262_144, "linger.ms", 50))) {
      IntStream.range(0, TRADES)
          .mapToObj(i ->
              KafkaFixture.event(
                  topic,
                  null,
                  FIRST_MILLIS + (long) i * step,
                  "k" + i % SYMBOLS,
                  "{\"" + field + "\":" + i + "}"))
          .forEach(producer::send);
    }
  }

  /** Trade i has the last quote of its symbol whose number is at most i / QUOTE_STEP. */
  private static void check(KafkaFixture kafka) {
    int[] next = IntStream.range(0, SYMBOLS).toArray();
    long count =
        kafka.scanCommitted(
            "out",
            result -> {
              int symbol = Integer.parseInt(KafkaFixture.text(result.key()).substring(1));
              int trade = next[symbol];
              int quote = trade / QUOTE_STEP - Math.floorMod(trade / QUOTE_STEP - symbol, SYMBOLS);
              if (!KafkaFixture.text(result.value())
                  .equals(
                      "{\"source\":\"trades\",\"qty\":"
                          + trade
                          + ",\"bid\":"
                          + (quote < 0 ? null : quote)
                          + "}")) {
                throw new AssertionError(
                    "trade " + trade + " gave " + KafkaFixture.text(result.value()));
              }
              next[symbol] += SYMBOLS;
            });
    assertThat(count).isEqualTo(TRADES);
  }
}
