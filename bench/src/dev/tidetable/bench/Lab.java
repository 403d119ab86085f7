package dev.tidetable.bench;

import dev.tidetable.bench.peers.Job;
import dev.tidetable.testing.BrokerProcess;
import dev.tidetable.testing.KafkaFixture;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The broker, the inputs and the scratch space. Each is made when first needed, and untimed. */
final class Lab implements AutoCloseable {
  private static final Map<String, String> BROKER_SETTINGS =
      Map.of(
          // Long enough for the two threads of Kafka Streams to get their tasks in one rebalance.
          "group.initial.rebalance.delay.ms", "100",
          // Deleted output goes at once, and not in the middle of a later run.
          "log.segment.delete.delay.ms", "100",
          "log.initial.task.delay.ms", "100");

  private final Path dir;
  private final Duration liveTime;
  private final Map<Workload, String> inputs = new HashMap<>();
  private @Nullable BrokerProcess broker;
  private String launcher = Commands.LAUNCHER;

  Lab(Path parent, Duration liveTime) throws IOException {
    this.dir = Files.createTempDirectory(Files.createDirectories(parent), "run-").toAbsolutePath();
    this.liveTime = liveTime;
  }

  /** For how long a live job is measured. */
  Duration liveTime() {
    return liveTime;
  }

  Path brokerFolder() {
    return dir.resolve("broker");
  }

  BrokerProcess kafka() {
    if (broker == null) {
      broker =
          BrokerProcess.start(
              brokerFolder(), BROKER_SETTINGS, List.of("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC"));
    }
    return broker;
  }

  /** A path that is cleared away after this run. */
  Path scratch(String name) throws IOException {
    return Files.createDirectories(dir.resolve("scratch")).resolve(name);
  }

  /** A job from the workload's topic to a new one. */
  Job job(Workload workload) throws IOException {
    return job(workload, topic(workload));
  }

  /** A job between two new topics, for a run that feeds the input itself. */
  Job emptyJob(Workload workload) throws IOException {
    return job(workload, kafka().newTopic("in", workload.partitions()));
  }

  private Job job(Workload workload, String in) throws IOException {
    String out = kafka().newTopic("out", workload.partitions());
    return new Job(kafka().bootstrap(), in, out, scratch("state"));
  }

  /** The topic that holds the workload. */
  String topic(Workload workload) {
    if (!inputs.containsKey(workload)) {
      String topic = kafka().newTopic("input", workload.partitions());
      load(workload, topic, 0, workload.events());
      inputs.put(workload, topic);
    }
    return inputs.get(workload);
  }

  void load(Workload workload, String topic, int from, int to) {
    AtomicReference<Exception> failure = new AtomicReference<>();
    try (var producer =
        kafka()
            .producer(Map.of("compression.type", "lz4", "batch.size", 262_144, "linger.ms", 100))) {
      for (int i = from; i < to && failure.get() == null; i++) {
        Integer partition =
            workload.spread() ? (i + i / workload.keys()) % workload.partitions() : null;
        producer.send(
            KafkaFixture.event(
                topic, partition, Workload.millis(i), workload.key(i), workload.json(i)),
            (receipt, problem) -> failure.compareAndSet(null, problem));
      }
    }
    if (failure.get() != null) {
      throw new IllegalStateException("cannot load " + topic, failure.get());
    }
  }

  Path csv(Workload workload) throws IOException {
    return file(workload, ".csv", Workload.CSV_HEADER + "\n", workload::csv);
  }

  /** Each event as its key, a tab and its JSON. */
  Path keyedLines(Workload workload) throws IOException {
    return file(workload, ".txt", "", i -> workload.key(i) + "\t" + workload.json(i));
  }

  private Path file(Workload workload, String extension, String header, IntFunction<String> line)
      throws IOException {
    Path file = dir.resolve(workload.events() + "-by-" + workload.keys() + extension);
    if (!Files.exists(file)) {
      try (BufferedWriter out = Files.newBufferedWriter(file)) {
        out.write(header);
        for (int i = 0; i < workload.events(); i++) {
          out.append(line.apply(i)).append('\n');
        }
      }
    }
    return file;
  }

  /** Deletes all that the last run made. */
  void tidy() throws IOException {
    Utils.delete(dir.resolve("scratch").toFile());
    if (broker != null) {
      broker.topics().stream()
          .filter(topic -> !inputs.containsValue(topic))
          .forEach(broker::deleteTopic);
    }
  }

  @Override
  public void close() throws IOException {
    if (broker != null) {
      broker.close();
    }
    Utils.delete(dir.toFile());
  }

  String launcher() {
    return launcher;
  }

  /** Runs a trial with the command line of another checkout. */
  Map<Metric, Double> withCheckout(Path checkout, Contestant.Trial trial) throws IOException {
    launcher = checkout.resolve(Commands.LAUNCHER).toString();
    try {
      return trial.run(this);
    } finally {
      launcher = Commands.LAUNCHER;
    }
  }
}
