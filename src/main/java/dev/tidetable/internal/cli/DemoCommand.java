package dev.tidetable.internal.cli;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.internal.broker.Broker;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tidetable demo}: the running sum of Recamán's sequence, between two topics. */
@Command(
    name = "demo",
    description = "Sums Recaman's sequence between two Kafka topics, and checks the result.",
    sortOptions = false,
    footer = {"", "Example:", "  tidetable demo"})
final class DemoCommand implements Runnable {
  private static final int TERMS = 1000;
  private static final int WINDOW = 100;

  @Option(
      names = "--bootstrap",
      paramLabel = "HOST:PORT",
      description =
          "A broker to use instead of its own. The topics recamanSum_data and recamanSum_results"
              + " are replaced there.")
  @Nullable String bootstrap;

  @Mixin KafkaOptions kafka;

  @Override
  public void run() {
    try (Broker own = bootstrap == null ? Broker.start(0, null, Map.of()) : null) {
      Path state = Files.createTempDirectory("tidetable-demo");
      try {
        run(
            own == null ? KafkaOptions.brokers(Objects.requireNonNull(bootstrap)) : own.bootstrap(),
            state);
      } finally {
        PathUtils.deleteDirectory(state);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void run(String servers, Path state) {
    long[] terms = recaman();
    Timetable table =
        Timetable.builder()
            .every(
                Duration.ofSeconds(1),
                Instant.now().truncatedTo(ChronoUnit.MILLIS).minusSeconds(TERMS - 1))
            .longs("R", terms)
            .text(
                Timetable.KEY,
                IntStream.range(0, TERMS).mapToObj(Integer::toString).toArray(String[]::new))
            .build();
    try (KafkaStream data =
            KafkaStream.of(servers, "recamanSum_data").properties(kafka.properties()).rows(WINDOW);
        KafkaStream results =
            KafkaStream.of(servers, "recamanSum_results")
                .properties(kafka.properties())
                .rows(WINDOW)) {
      data.deleteTopic();
      results.deleteTopic();
      data.writeTimetable(table);
      if (!data.readTimetable().equals(table.first(WINDOW))) {
        throw new TidetableException(
            "the first window read from " + data.name() + " is not what was written");
      }
      data.stop();
      System.out.println("Success writing data to topic " + data.name() + ".");

      System.out.println("Computing cumulative sum of Recaman sequence.");
      try (EventStreamProcessor processor =
          EventStreamProcessor.builder(data, new Cumsum("R"))
              .output(results)
              .state(state)
              .fresh()
              .build()) {
        processor.execute(TERMS / WINDOW);
      }

      System.out.println("Reading results from " + results.name() + ".");
      Timetable sums = Timetable.empty();
      for (int window = 0; window < TERMS / WINDOW; window++) {
        sums = sums.concat(results.readTimetable());
      }
      long expected = Arrays.stream(terms).sum();
      long actual = sums.longs("sum").lastOr(0);
      if (actual != expected) {
        throw new TidetableException(
            "the stream's sum is " + actual + ", but computed directly it is " + expected);
      }
      System.out.println("Cumulative sum computed successfully: " + actual + ".");
    }
  }

  /** Step n goes back by n if that gives a positive number not seen yet, and else forward. */
  private static long[] recaman() {
    long[] terms = new long[TERMS];
    Set<Long> seen = new HashSet<>();
    for (int n = 1; n < TERMS; n++) {
      long back = terms[n - 1] - n;
      terms[n] = back > 0 && !seen.contains(back) ? back : terms[n - 1] + n;
      seen.add(terms[n]);
    }
    return terms;
  }
}
