package dev.tidetable.bench;

import dev.tidetable.bench.Contestant.Trial;
import dev.tidetable.bench.peers.Job;
import dev.tidetable.testing.FlinkCluster;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Runs from one topic to another that stop at the end of their input. */
final class TopicTrials {
  private static final String UNTIL_END = " --until end";

  private TopicTrials() {}

  static Trial tidetable(Workload workload, Reference reference, String function) {
    return process(workload, reference, job -> Commands.run(job, function + UNTIL_END));
  }

  static Trial peer(Workload workload, Reference reference, Class<?> main, String... flags) {
    return process(workload, reference, job -> Commands.peer(main, job, flags));
  }

  private static Trial process(
      Workload workload, Reference reference, Function<Job, List<String>> command) {
    return lab -> {
      Job job = lab.job(workload);
      Map<Metric, Double> cost = Meter.run(lab, command.apply(job));
      new Check(workload, reference).topic(lab.kafka(), job.out());
      return cost;
    };
  }

  /** Half the input and a run; then the other half and the same command. */
  static Trial resumed(Workload workload, String heap, String function) {
    return lab -> {
      Job job = lab.emptyJob(workload);
      List<String> command = Commands.withHeap(heap, Commands.run(job, function + UNTIL_END));
      int half = workload.events() / 2;
      lab.load(workload, job.in(), 0, half);
      Map<Metric, Double> cost = Meter.run(lab, command);
      lab.load(workload, job.in(), half, workload.events());
      Map<Metric, Double> second = Meter.run(lab, command);
      new Check(workload, Reference.sumPerKey()).topic(lab.kafka(), job.out());
      cost.merge(Metric.WALL, second.get(Metric.WALL), Double::sum);
      cost.merge(Metric.CPU, second.get(Metric.CPU), Double::sum);
      cost.merge(Metric.MEMORY, second.get(Metric.MEMORY), Math::max);
      cost.put(Metric.RESUME, second.get(Metric.WALL));
      return cost;
    };
  }

  /** {@code flink run} on a cluster that is up but has run nothing. Its processes count too. */
  static Trial onCluster(Workload workload, Reference reference, String function) {
    return lab -> {
      Job job = lab.job(workload);
      List<String> command =
          Commands.concat(
              List.of(
                  "env",
                  "TIDETABLE_FLINK_DIR=" + lab.scratch("flink"),
                  "bin/flink-cluster",
                  "flink",
                  "run",
                  FlinkCluster.JOB_JAR.toString()),
              Commands.clusterArgs(job, function + UNTIL_END));
      Map<Metric, Double> cost;
      try (FlinkCluster cluster = FlinkCluster.start(lab.scratch("flink"))) {
        cost = withServers(lab, command, cluster.processes().values());
      }
      new Check(workload, reference).topic(lab.kafka(), job.out());
      return cost;
    };
  }

  private static Map<Metric, Double> withServers(
      Lab lab, List<String> command, Collection<ProcessHandle> servers) throws IOException {
    double before = servers.stream().mapToDouble(server -> Meter.cpuSeconds(server.pid())).sum();
    Map<Metric, Double> cost = Meter.run(lab, command);
    cost.merge(Metric.CPU, -before, Double::sum);
    for (ProcessHandle server : servers) {
      cost.merge(Metric.CPU, Meter.cpuSeconds(server.pid()), Double::sum);
      cost.merge(Metric.MEMORY, Meter.peakMegabytes(server.pid()), Double::sum);
    }
    return cost;
  }
}
