package dev.tidetable.order;

import static dev.tidetable.order.SumRun.LONG_AGO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Diff;
import dev.tidetable.builtin.Stats;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The promise itself, on seeded topics: every result is what a file gives, except for rows that the
 * run has named and set aside. {@code -Dseeds=N} tries more of them.
 */
class PromiseIT {
  private static final int ROUNDS = 3;
  private static final long ROUND_MILLIS = 600_000;
  private static final long AHEAD_MILLIS = 1_800_000;

  /** Its value is unique, and so names it. */
  private record Reading(int partition, long millis, String key, long value) {}

  @TempDir Path dir;
  private Random random;
  private SumRun run;
  private int partitions;
  private final List<Reading> written = new ArrayList<>();
  private final Set<Long> mayBeLate = new HashSet<>();
  private final Set<Long> times = new HashSet<>();
  private long reportedRejected;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void resultsAreThoseOfAFileButForTheRejectedRows(int seed) throws IOException {
    random = new Random(20_240_101L * (seed + 1));
    partitions = 1 + random.nextInt(4);
    run = new SumRun(dir, partitions);
    boolean timeWindows = seed % 2 == 1;
    StreamFunction<?> function = timeWindows ? new Stats("R") : new Diff("R");
    UnaryOperator<ProcessorBuilder> options =
        builder ->
            timeWindows
                ? builder.groupBy("key").duration(Duration.ofMinutes(1))
                : builder.groupBy("key");

    for (int round = 0; round < ROUNDS; round++) {
      List<Reading> readings = readings(round);
      int visible = random.nextBoolean() ? readings.size() : random.nextInt(readings.size());
      run.broker.produce(records(readings.subList(0, visible)));
      try (KafkaFixture.Transaction open =
          run.broker.produceOpen(records(readings.subList(visible, readings.size())))) {
        runForAWhile(options.apply(run.of(function)), visible < readings.size());
        open.commit();
      }
    }
    reportedRejected += SumRun.drain(options.apply(run.of(function))).rejected();

    List<Long> rejected = SumRun.field("R", run.rejected());
    assertThat(rejected).hasSize((int) reportedRejected).doesNotHaveDuplicates();
    assertThat(mayBeLate).containsAll(rejected);
    written.removeIf(reading -> rejected.contains(reading.value()));
    String column = timeWindows ? "sum" : "diff";
    assertThat(run.byKey(column, 0))
        .isEqualTo(fromFile(function, options, column))
        .isEqualTo(calculated(timeWindows));
  }

  /** Ten minutes of history in any order, some rows of earlier rounds, and some from the future. */
  private List<Reading> readings(int round) {
    List<Reading> readings = new ArrayList<>();
    for (int count = 50 + random.nextInt(3000); count > 0; count--) {
      int dice = random.nextInt(200);
      boolean late = round > 0 && dice < 3;
      long start =
          dice == 199
              ? System.currentTimeMillis() + AHEAD_MILLIS
              : LONG_AGO + ROUND_MILLIS * (late ? random.nextInt(round) : round);
      long millis = start + random.nextLong(ROUND_MILLIS);
      if (times.add(millis)) {
        Reading reading =
            new Reading(random.nextInt(partitions), millis, "k" + random.nextInt(5), times.size());
        readings.add(reading);
        if (late) {
          mayBeLate.add(reading.value());
        }
      }
    }
    written.addAll(readings);
    return readings;
  }

  private List<ProducerRecord<byte[], byte[]>> records(List<Reading> readings) {
    return readings.stream()
        .map(row -> run.event(row.partition(), row.millis(), row.key(), row.value()))
        .toList();
  }

  /** To the end, for some windows, or live until a random moment. */
  private void runForAWhile(ProcessorBuilder builder, boolean hidden) {
    int kind = random.nextInt(hidden ? 5 : 3);
    builder.parallelism(kind == 0 ? 1 : 1 + random.nextInt(3));
    try (EventStreamProcessor processor = builder.build()) {
      RunSummary summary =
          switch (kind) {
            case 0 -> processor.executeAvailable(1 + random.nextInt(30));
            case 1 -> {
              processor.start();
              Await.sleep(Duration.ofMillis(random.nextInt(1500)));
              yield processor.stop();
            }
            default -> processor.runToEnd();
          };
      reportedRejected += summary.rejected();
    }
  }

  private Map<String, List<Long>> fromFile(
      StreamFunction<?> function, UnaryOperator<ProcessorBuilder> options, String column)
      throws IOException {
    Path file =
        Files.write(
            dir.resolve("rows.csv"),
            Stream.concat(
                    Stream.of("time,key,R"),
                    written.stream()
                        .map(row ->
                            Instant.ofEpochMilli(row.millis())
                                + ","
                                + row.key()
                                + ","
                                + row.value()))
                .toList());
    InMemoryStream results = InMemoryStream.create().rows(written.size());
    SumRun.toEnd(
        options.apply(EventStreamProcessor.builder(FileStream.of(file), function)).output(results));
    Map<String, List<Long>> byKey = new TreeMap<>();
    results
        .readTimetable()
        .forEach(row ->
            byKey
                .computeIfAbsent(row.getText("key"), _ -> new ArrayList<>())
                .add((Long) row.get(column)));
    return byKey;
  }

  private Map<String, List<Long>> calculated(boolean timeWindows) {
    Map<String, List<Long>> byKey = new TreeMap<>();
    Map<String, Reading> previous = new TreeMap<>();
    for (Reading row :
        written.stream().sorted(Comparator.comparingLong(Reading::millis)).toList()) {
      List<Long> own = byKey.computeIfAbsent(row.key(), _ -> new ArrayList<>());
      Reading before = previous.put(row.key(), row);
      if (!timeWindows) {
        own.add(before == null ? null : row.value() - before.value());
      } else {
        boolean sameMinute = before != null && before.millis() / 60_000 == row.millis() / 60_000;
        own.add(row.value() + (sameMinute ? own.removeLast() : 0));
      }
    }
    return byKey;
  }
}
