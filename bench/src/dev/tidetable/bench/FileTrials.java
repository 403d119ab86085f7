package dev.tidetable.bench;

import dev.tidetable.bench.Contestant.Trial;
import dev.tidetable.bench.peers.PipelineStep;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Runs that start or end in a file. */
final class FileTrials {
  private FileTrials() {}

  static Trial tidetable(Workload workload, Reference reference, String function) {
    String run = "run " + function + " --group-by key";
    return csvToCsv(
        workload,
        reference,
        (in, out) -> Commands.withHeap("512m", Commands.tidetable(run, "--in", in, "--out", out)));
  }

  static Trial python(Workload workload, String library) {
    return csvToCsv(
        workload, Reference.sumPerKey(), (in, out) -> Commands.python(library, in, out));
  }

  static Trial step(Workload workload, String step) {
    return csvToCsv(
        workload,
        step.equals("filter")
            ? Builtins.rowsOfAtLeast(500)
            : Reference.ofSeries("value", Reference.EXACT, series -> series),
        (in, out) ->
            Commands.concat(
                List.of("env", "JDK_JAVA_OPTIONS=-Xmx512m"),
                Commands.java(PipelineStep.class, Commands.args(step, in, out))));
  }

  private static Trial csvToCsv(
      Workload workload, Reference reference, BiFunction<Path, Path, List<String>> command) {
    return lab -> {
      Path out = lab.scratch("out.csv");
      Map<Metric, Double> cost = Meter.run(lab, command.apply(lab.csv(workload), out));
      new Check(workload, reference).csv(out);
      return cost;
    };
  }

  static Trial preview(Workload workload) {
    return lab -> {
      Path out = lab.scratch("preview.txt");
      List<String> preview = Commands.tidetable("preview", lab.csv(workload));
      Map<Metric, Double> cost = Meter.run(lab, Commands.printingTo(out, preview));
      List<String> lines = Files.readAllLines(out);
      for (int i = 0; i < 8; i++) {
        String row = ".*\\b%s\\s+%d\\b.*".formatted(workload.key(i), Workload.r(i));
        if (lines.stream().noneMatch(line -> line.matches(row))) {
          throw new AssertionError("the preview lacks row " + i + ": " + lines);
        }
      }
      return cost;
    };
  }

  static Trial write(Workload workload) {
    return lab -> {
      String topic = lab.kafka().newTopic("written", workload.partitions());
      Map<Metric, Double> cost =
          Meter.run(lab, Commands.tidetable("write", lab.csv(workload), lab.kafka().uri(topic)));
      new Check(workload, Reference.unchanged()).topic(lab.kafka(), topic);
      return cost;
    };
  }

  /** kcat gets its events ready made, and stamps them with the clock. */
  static Trial kcatWrite(Workload workload) {
    return lab -> {
      String topic = lab.kafka().newTopic("written", workload.partitions());
      String tuning =
          " -z lz4 -X batch.size=262144 -X linger.ms=20 -X queue.buffering.max.messages=1000000";
      List<String> kcat =
          Commands.args(
              "kcat -P -K\t -b " + lab.kafka().bootstrap() + " -t " + topic + tuning,
              "-X",
              "transactional.id=" + topic,
              "-X",
              "transaction.timeout.ms=600000",
              "-l",
              lab.keyedLines(workload));
      Map<Metric, Double> cost = Meter.run(lab, kcat);
      new Check(workload, Reference.unchanged(), null).topic(lab.kafka(), topic);
      return cost;
    };
  }

  static Trial read(Workload workload, String format) {
    return toFile(
        workload,
        format,
        (lab, topic) -> Commands.tidetable("read --format " + format, lab.kafka().uri(topic)));
  }

  /** By default kcat rests for a second whenever its queue is full, so the queue is made long. */
  static Trial kcatRead(Workload workload) {
    String tuning =
        " -X queued.min.messages=10000000 -X queued.max.messages.kbytes=2097151"
            + " -X fetch.wait.max.ms=10";
    return toFile(
        workload,
        "jsonl",
        (lab, topic) ->
            Commands.args(
                "kcat -C -e -q -b " + lab.kafka().bootstrap() + " -t " + topic + tuning,
                "-f",
                "{\"timestamp\":%T,\"key\":\"%k\",\"value\":%s}\\n"));
  }

  private static Trial toFile(
      Workload workload, String format, BiFunction<Lab, String, List<String>> command) {
    return lab -> {
      Path out = lab.scratch("out." + format);
      Map<Metric, Double> cost =
          Meter.run(lab, Commands.printingTo(out, command.apply(lab, lab.topic(workload))));
      Check check = new Check(workload, Reference.unchanged());
      if (format.equals("csv")) {
        check.csv(out);
      } else {
        check.jsonLines(out);
      }
      return cost;
    };
  }
}
